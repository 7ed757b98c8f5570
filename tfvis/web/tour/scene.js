// What a step of the tour shows: which filter and tap, where they are, and what follows.

import { argmax, clamped, largest, range, rounded, sum } from "../model/numbers.js";
import { LEAST_MOVE } from "../model/pairs.js";
import { isSkip, largestFirst, leadFiring, rankedWords } from "../model/trace.js";

/** @import { FilterPass } from "../model/network.js" */
/** @import { TypedText } from "../model/tokens.js" */
/** @import { Trace } from "../model/trace.js" */
/** @import { Settings } from "../views/settings.js" */
/** @import { Step } from "./tour.js" */

/** @typedef {ReturnType<typeof sceneOf>} Scene */

const STRONG_SHARE = 0.2; // of what the taps score together, for one to count
const PADDING_SHOWN = 2; // places at each end
const HALF_WINDOW = 20; // of a long text, this many tokens are shown on each side of the filter

/** @param {Trace} whole @param {Step} step @param {Settings} settings */
export function sceneOf(whole, step, settings) {
  const trace = whole.with(step.offsets);
  const { typed, passes } = trace;
  const filter = settings.index("filter", passes.length) ?? followedFilter(whole, trace);
  const own = passes[filter];
  const home = openingOutput(own, typed);
  const atHome = own.tapsAt(home, own.scores);
  const { tap, offset } = bestTap(atHome, typed, step.moves);
  const bases = atHome.map(({ base }) => base);
  const centre = own.firstPosition + home;
  const first = Math.max(centre - HALF_WINDOW, Math.min(-PADDING_SHOWN, ...bases));
  const end = Math.max(typed.words.length - 1 + PADDING_SHOWN, ...bases);
  const last = Math.min(centre + HALF_WINDOW, end);

  // The filter is held by a tap that stays in its place, so that the line's peak is by its word.
  const staying = atHome.filter((each) => Math.abs(each.offset) < LEAST_MOVE);
  const anchor = staying.length ? bestTap(staying, typed).base : bases[tap];
  const slid = Math.round(clamped(settings.number("slide") ?? anchor, first, last));
  const output = clamped(home + slid - anchor, 0, own.activations.length - 1);

  const scores = typed.words.map((_, token) => sum(own.scores.map((each) => each[tap][token])));
  const words = range(Math.max(0, first), Math.min(scores.length, last + 1));
  const bestWord = largest(words, (token) => scores[token]);
  const undragged = own.tapsAt(output)[tap].location;
  const climb = climbStart(settings.text("start"), bestWord, offset, typed);
  const start = clamped((step.learns ? climb : null) ?? undragged, first, last);
  const drag = settings.number("drag") ?? 0;
  const location = clamped(rounded(start + drag, 2), first, last);
  const pass = !drag && !step.learns ? own : own.dragged(tap, location - undragged);
  return {
    ...{ step, trace, typed, filter, pass, output, tap, first, last },
    ...{ scores, bestWord, start, location },
    anchorAtZero: anchor - home,
    taps: pass.tapsAt(output, pass.scores),
  };
}

/**
 * Half a word from the tap's best word, or three words, on the side that it came from.
 * @param {string | null} start @param {number} best @param {number} offset @param {TypedText} typed
 */
function climbStart(start, best, offset, { words }) {
  if (start === "own") return null;
  const back = offset < 0 ? 1 : -1;
  const far = [best + 3 * back, best - 3 * back].find((token) => token in words);
  return (start === "far" ? far : null) ?? best + back / 2;
}

/**
 * The slope of the tap's score between its two words (Eq. 5 and 6). On a word, it is the steeper
 * way up, or 0 if both ways lead down.
 * @param {Scene} scene
 */
export function slopeOf({ location, scores }) {
  /** @param {number} token */
  const after = (token) => (scores[token + 1] ?? 0) - (scores[token] ?? 0);
  if (!Number.isInteger(location)) return after(Math.floor(location));
  return largest([0, Math.max(0, after(location)), Math.min(0, after(location - 1))], Math.abs);
}

/**
 * The filter behind a skip capture, unless it is silent in `trace`: a flat line would teach nothing.
 * Or else the strongest that fires on a word, or the one that comes closest.
 * @param {Trace} whole @param {Trace} trace
 */
function followedFilter(whole, { firings, passes, typed }) {
  const capture = whole.shown.find(isSkip);
  const own = capture ? [firings[leadFiring(capture).filter]] : [];
  const worded = [...own, ...largestFirst(firings)].find(({ tokens }) => tokens.length);
  return worded?.filter ?? argmax(passes.map((pass) => pass.level(openingOutput(pass, typed))));
}

/**
 * Its peak, if it reads a word there. Or else its best place with its centre on a word.
 * @param {FilterPass} pass @param {TypedText} typed
 */
function openingOutput(pass, typed) {
  if (rankedWords(pass, pass.peak, typed).tokens.length) return pass.peak;
  /** @param {number} token */
  const level = (token) => (typed.nameable[token] ? pass.level(token - pass.firstPosition) : -1e9);
  return largest(range(0, typed.words.length), level) - pass.firstPosition;
}

/**
 * The tap with the highest score. It reads a word, and is of the wanted kind, if any such tap scores.
 * @param {ReturnType<FilterPass["tapsAt"]>} taps @param {TypedText} typed @param {string} [kind]
 */
function bestTap(taps, typed, kind) {
  const reading = taps.filter(({ location }) => typed.nameable[Math.round(location)]);
  const enough = STRONG_SHARE * sum(taps.map(({ score }) => Math.max(0, score)));
  const wanted = reading.filter((tap) => tap.kind === kind && tap.score >= enough);
  return largest([wanted, reading].find((some) => some.length) ?? taps, (tap) => tap.score);
}
