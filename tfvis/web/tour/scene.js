// What a step of the tour shows: which filter and tap, where they stand, and what then follows.

import { isSkip, leadFiring } from "../explain/ledger.js";
import { rankedWords } from "../explain/naming.js";
import { clamped, largest, range, rounded, sum } from "../model/numbers.js";
import { rules } from "../model/rules.js";

/** @import { Trace } from "../explain/trace.js" */
/** @import { FilterPass } from "../model/network.js" */
/** @import { TypedText } from "../model/typed.js" */
/** @import { Settings } from "../view/address.js" */
/** @import { Step } from "./steps.js" */
/** @typedef {ReturnType<typeof sceneOf>} Scene */

export const WIDEST_SPACING = 8;
const PADDING_SHOWN = 2; // places at each end
const HALF_WINDOW = 20; // of a long text, this many tokens are shown on each side of the filter

/** @param {Trace} whole @param {Step} step @param {Settings} settings */
export function sceneOf(whole, step, settings) {
  const trace = whole.with(step.offsets);
  const { typed } = trace;
  const picked = settings.number("filter", 0, trace.passes.length);
  const filter = picked ?? (step.needsFiring ? firingFilter(whole, trace) : followedFilter(whole));
  const dilation = step.dilates ? (settings.number("dilation", 1, WIDEST_SPACING + 1) ?? 2) : 1;
  /** The filter before any drag. */
  const own = step.dilates ? trace.passes[filter].dilated(dilation) : trace.passes[filter];
  const home = openingOutput(own, typed);
  const atHome = own.tapsAt(home, own.scores);
  const tap = settings.number("tap", 0, atHome.length) ?? bestTap(atHome, typed, step.drags).tap;
  const [first, last] = placesShown(typed, own.firstPosition + home, dilation > 1 ? [] : atHome);

  // The activation is drawn under one tap that stays in its place, so the peak is by its word.
  const staying = atHome.filter(({ offset }) => Math.abs(offset) < rules.leastMove);
  const anchor = step.isOneTap || !staying.length ? tap : bestTap(staying, typed).tap;
  const spacings = own.filter.taps.map((each) => each.spacing);
  const isNarrow = step.hasEdges && settings.text("edges") === "narrow";
  const all = range(own.firstPosition, own.firstPosition + own.activations.length);
  const shown = all.filter((at) => at + spacings[anchor] >= first && at + spacings[anchor] <= last);
  const inside = isNarrow ? spacings : step.isOneTap ? [spacings[tap]] : [];
  const fitting = shown.filter((at) => inside.every((spacing) => at + spacing in typed.words));
  const positions = fitting.length ? fitting : shown;
  const slid = step.learns ? null : settings.number("slide", -Infinity, Infinity);
  const position = clamped(slid ?? own.firstPosition + home, positions[0], positions.at(-1) ?? 0);
  const output = position - own.firstPosition;

  const tapScores = typed.words.map((_, token) => sum(own.scores.map((each) => each[tap][token])));
  const words = range(Math.max(0, first), Math.min(typed.words.length, last + 1));
  const bestWord = largest(words, (token) => tapScores[token]);
  const undragged = own.tapsAt(output)[tap].location;
  const towardsHome = spacings[tap] < 0 ? 1 : -1;
  const wanted = step.learns
    ? (settings.decimal("at") ?? bestWord + towardsHome / 2)
    : undragged + (settings.decimal("drag") ?? 0);
  const location = clamped(wanted, Math.min(first, undragged), Math.max(last, undragged));
  const drag = step.drags ? location - undragged : 0;
  const pass = drag ? own.dragged(tap, drag) : own;
  return {
    ...{ step, trace, typed, filter, picked, dilation, own, pass, tap, anchor, first, last },
    ...{ positions, position, output, undragged, drag, tapScores, bestWord, towardsHome },
    showsPointer: Boolean(step.learns) && settings.text("pointer") === "on",
    isTooNarrow: Boolean(isNarrow) && !fitting.length,
    location: step.drags ? location : undragged,
    taps: pass.tapsAt(output, pass.scores),
    sums: printedSums(pass, output),
    answer: trace.answerWith(filter, pass),
  };
}

/**
 * Eq. 10 at one output, from scores that are already rounded, so that what is printed adds up.
 * @param {FilterPass} pass @param {number} output
 */
function printedSums(pass, output) {
  const bias = rounded(pass.filter.bias, 2);
  const tables = pass.scores.map((table) => {
    const scores = pass.tapsAt(output, [table]).map((tap) => rounded(tap.score, 2));
    return { scores, total: sum(scores) + bias };
  });
  const scores = pass.filter.taps.map((_, tap) => sum(tables.map((each) => each.scores[tap])));
  return { bias, tables, scores, activation: sum(tables.map(({ total }) => Math.max(0, total))) };
}

/** Its highest activation, as printed. @param {FilterPass} pass */
export function peakOf(pass) {
  return printedSums(pass, pass.peak).activation.toFixed(2);
}

/**
 * The filter behind a skip capture, or else a strong one, best of all if a dynamic tap scores for it.
 * @param {Trace} whole
 */
function followedFilter(whole) {
  const capture = whole.shown.find(isSkip);
  if (capture) return leadFiring(capture).filter;
  return strongestFilter(whole, (pass) => {
    const moving = pass.tapsAt(pass.peak).filter((tap) => tap.kind === "dynamic");
    return 0.25 + sum(moving.map((tap) => (readsAWord(tap, whole.typed) ? tap.share : 0)));
  });
}

/**
 * The followed filter, unless it is silent with these offsets: a flat line would teach nothing.
 * @param {Trace} whole @param {Trace} trace
 */
function firingFilter(whole, trace) {
  const followed = followedFilter(whole);
  return trace.firings[followed].tokens.length ? followed : strongestFilter(trace, () => 1);
}

/**
 * Of the filters that fire on a word. If none does, the one that comes closest.
 * @param {Trace} trace @param {(pass: FilterPass) => number} preference
 */
function strongestFilter({ firings, passes, typed }, preference) {
  const worded = firings.filter(({ tokens, effect }) => tokens.length && effect);
  if (worded.length) {
    return largest(worded, (each) => Math.abs(each.effect) * preference(passes[each.filter]))
      .filter;
  }
  const closeness = passes.map((pass) => highestSum(pass, openingOutput(pass, typed)));
  return largest(firings, ({ filter }) => closeness[filter]).filter;
}

/**
 * Its peak, if it reads a word there. Or else its best place with its centre on a word.
 * @param {FilterPass} pass @param {TypedText} typed
 */
function openingOutput(pass, typed) {
  if (rankedWords(pass, pass.peak, typed).tokens.length) return pass.peak;
  const tokens = range(0, typed.words.length);
  const words = tokens.filter((token) => typed.nameable[token]);
  const outputs = (words.length ? words : tokens).map((token) => token - pass.firstPosition);
  return largest(outputs, (output) => highestSum(pass, output));
}

/** @param {FilterPass} pass @param {number} output */
function highestSum({ sums }, output) {
  return Math.max(...sums.map((table) => table[output]));
}

/**
 * The tap with the highest score. It reads a word, and is of the wanted kind, if any such tap scores.
 * @param {ReturnType<FilterPass["tapsAt"]>} taps @param {TypedText} typed @param {string} [kind]
 */
function bestTap(taps, typed, kind) {
  const reading = taps.filter((tap) => readsAWord(tap, typed));
  const wanted = reading.filter((tap) => tap.kind === kind && tap.share >= rules.strongShare);
  return largest([wanted, reading].find((some) => some.length) ?? taps, (tap) => tap.score);
}

/** @param {{location: number}} tap @param {TypedText} typed */
export function readsAWord({ location }, typed) {
  return Boolean(typed.nameable[Math.round(location)]);
}

/**
 * The first place and the last. They hold the taps' regular places, in the padding too.
 * @param {TypedText} typed @param {number} centre @param {{base: number}[]} taps
 */
function placesShown({ words }, centre, taps) {
  const bases = taps.map((tap) => tap.base);
  const first = Math.min(-PADDING_SHOWN, ...bases);
  const last = Math.max(words.length - 1 + PADDING_SHOWN, ...bases);
  const start = clamped(centre - HALF_WINDOW, first, Math.max(first, last - 2 * HALF_WINDOW));
  return [start, Math.min(last, start + 2 * HALF_WINDOW)];
}
