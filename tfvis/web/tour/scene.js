// The tour's steps, and what one shows: which filter and tap, where they are, and what follows.

import { argmax, clamped, largest, range, rounded, sum } from "../model/numbers.js";
import { LEAST_MOVE } from "../model/pairs.js";
import {
  ALL_OFFSETS,
  isSkip,
  largestFirst,
  leadFiring,
  NO_OFFSETS,
  rankedWords,
  STATIC_OFFSETS,
} from "../model/trace.js";
import { correctionsOf } from "../views/account.js";

/** @import { FilterPass, Switches } from "../model/network.js" */
/** @import { TypedText } from "../model/tokens.js" */
/** @import { Trace } from "../model/trace.js" */
/** @import { Settings } from "../views/settings.js" */

/**
 * @typedef {object} Step
 * @property {string} title
 * @property {Switches} offsets
 * @property {(scene: Scene) => string} prose
 * @property {boolean} [needsFiring] it opens on a filter that fires with these offsets
 * @property {boolean} [isOneTap] the rest of the filter is not drawn
 * @property {boolean} [dilates]
 * @property {"static" | "dynamic"} [drags] taps can be dragged, and it opens on one of this kind
 * @property {boolean} [addsUp] it shows all the filters, and no stage
 * @property {boolean} [learns]
 */

/** @type {Step[]} */
export const STEPS = [
  {
    title: "A word and a tap",
    offsets: NO_OFFSETS,
    needsFiring: true,
    isOneTap: true,
    prose: ({ trace: { model } }) =>
      `The model swaps each word for a **vector** of ${model.dimensions} numbers. A **tap** has ` +
      `${model.dimensions} weights. It multiplies them by the vector above it, and adds up the ` +
      "products: that is its **score**. Drag the blue tap along, and see which words it likes.",
  },
  {
    title: "A filter slides",
    offsets: NO_OFFSETS,
    needsFiring: true,
    prose: ({ taps }) =>
      `A **filter** is a row of ${taps.length} taps. It adds their scores to a **bias**, and a sum ` +
      "below zero becomes 0. What is left is its **activation**. Slide the filter, and it traces " +
      "the red line. **Max pooling** then keeps only the line's highest point.",
  },
  {
    title: "Dilation",
    offsets: NO_OFFSETS,
    dilates: true,
    prose: () =>
      "Words that belong together, such as “not” and “good”, may be too far apart for one filter. " +
      "A **dilated** filter spreads its taps, to reach further. Each button is a distance, " +
      "with its highest activation. A fixed distance suits one gap and misses the others.",
  },
  {
    title: "Static offsets",
    offsets: STATIC_OFFSETS,
    needsFiring: true,
    drags: "static",
    prose: () =>
      "A **transformable** filter learns where to put its taps. Each round tap has a **static " +
      "offset**: one shift, the same for every text. A tap that lands between two words " +
      "reads a **blend** of their vectors. Drag the blue tap, and watch the blend.",
  },
  {
    title: "Dynamic offsets",
    offsets: ALL_OFFSETS,
    drags: "dynamic",
    prose: ({ trace: { model } }) =>
      "Each square tap has a **dynamic offset**, which the model works out afresh from the words " +
      `nearby. So it can leave the filter, and fetch a word up to ${model.reach} places away. ` +
      "Drag the blue tap off its word, and see what the answer loses.",
  },
  {
    title: "The answer",
    offsets: ALL_OFFSETS,
    addsUp: true,
    prose: ({ trace: { passes } }) =>
      `All ${passes.length} filters do the same, and each passes on its highest activation. That ` +
      "times a learned **weight** is the filter's **effect**. The effects and a **baseline** add " +
      "up to the answer. Filters that read the same words make one **reason**.",
  },
  {
    title: "How a tap learns",
    offsets: ALL_OFFSETS,
    isOneTap: true,
    drags: "dynamic",
    learns: true,
    prose: () =>
      "The line is the score that this tap would get at each position. A blend makes it a row of " +
      "straight ramps, so it has a **slope**, and training can move the tap uphill. Take some " +
      "**gradient steps**. Then start three words away, and try again.",
  },
];

/** The small print under a step. @param {Scene} scene */
export function remarksOn({ step, trace, typed: { words }, own, filter, first, last }) {
  if (step.addsUp) return correctionsOf(trace);
  const [from, to] = [Math.max(0, first) + 1, Math.min(words.length, last + 1)];
  const isPlain = step.drags && own.filter.taps[0].kind === "fixed";
  const remarks = [
    isPlain && `Filter ${filter} is a plain one, with no offsets. You can still drag a tap.`,
    correctionsOf(trace),
    to - from + 1 < words.length &&
      `This is an excerpt: tokens ${from} to ${to} of ${words.length}.`,
  ];
  return remarks.filter(Boolean).join(" ");
}

/** @typedef {ReturnType<typeof sceneOf>} Scene */

export const WIDEST_SPACING = 8;
const STRONG_SHARE = 0.2; // of what the taps score together, for one to count
const PADDING_SHOWN = 2; // places at each end
const HALF_WINDOW = 20; // of a long text, this many tokens are shown on each side of the filter

/** @param {Trace} whole @param {Step} step @param {Settings} settings */
export function sceneOf(whole, step, settings) {
  const trace = whole.with(step.offsets);
  const { typed } = trace;
  const picked = settings.number("filter", 0, trace.passes.length);
  const filter = picked ?? followedFilter(whole, step.needsFiring ? trace : whole);
  const dilation = step.dilates ? (settings.number("dilation", 1, WIDEST_SPACING + 1) ?? 2) : 1;
  /** The filter before any drag. */
  const own = step.dilates ? trace.passes[filter].dilated(dilation) : trace.passes[filter];
  const home = openingOutput(own, typed);
  const atHome = own.tapsAt(home, own.scores);
  const tap = settings.number("tap", 0, atHome.length) ?? bestTap(atHome, typed, step.drags).tap;
  const [first, last] = placesShown(typed, own.firstPosition + home, dilation > 1 ? [] : atHome);

  // The activation is drawn under one tap that stays in its place, so the peak is by its word.
  const staying = atHome.filter(({ offset }) => Math.abs(offset) < LEAST_MOVE);
  const anchor = step.isOneTap || !staying.length ? tap : bestTap(staying, typed).tap;
  const spacings = own.filter.taps.map((each) => each.spacing);
  const all = range(own.firstPosition, own.firstPosition + own.activations.length);
  const shown = all.filter((at) => at + spacings[anchor] >= first && at + spacings[anchor] <= last);
  const onWords = shown.filter((at) => at + spacings[tap] in typed.words);
  const positions = step.isOneTap && onWords.length ? onWords : shown;
  const slid = step.learns ? null : settings.number("slide", -Infinity, Infinity);
  const position = clamped(slid ?? own.firstPosition + home, positions[0], positions.at(-1) ?? 0);
  const output = position - own.firstPosition;

  const tapScores = typed.words.map((_, token) => sum(own.scores.map((each) => each[tap][token])));
  const words = range(Math.max(0, first), Math.min(typed.words.length, last + 1));
  const bestWord = largest(words, (token) => tapScores[token]);
  const undragged = own.tapsAt(output)[tap].location;
  const towardsHome = spacings[tap] < 0 ? 1 : -1;
  const showsPointer = Boolean(step.learns) && settings.text("pointer") === "on";
  // A climb starts half a word from the tap's best, or three words, on its regular place's side.
  const far = [3, -3].map((away) => bestWord + away * towardsHome).find((at) => at in typed.words);
  const start = (settings.text("at") === "far" ? far : null) ?? bestWord + towardsHome / 2;
  const wanted = step.learns
    ? (settings.decimal("at") ?? (showsPointer ? rounded(undragged, 2) : start))
    : undragged + (settings.decimal("drag") ?? 0);
  const location = clamped(wanted, Math.min(first, undragged), Math.max(last, undragged));
  const drag = step.drags ? location - undragged : 0;
  const pass = drag ? own.dragged(tap, drag) : own;
  return {
    ...{ step, trace, typed, filter, picked, dilation, own, pass, tap, anchor, first, last },
    ...{ positions, position, output, undragged, drag, tapScores, bestWord, showsPointer },
    location: step.drags ? location : undragged,
    taps: pass.tapsAt(output, pass.scores),
    byTable: pass.scores.map((table) => pass.tapsAt(output, [table]).map((each) => each.score)),
    activation: pass.activations[output],
    answer: trace.answerWith(filter, pass),
  };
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
  return (
    worded?.filter ?? argmax(passes.map((pass) => highestSum(pass, openingOutput(pass, typed))))
  );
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
  const wanted = reading.filter((tap) => tap.kind === kind && tap.share >= STRONG_SHARE);
  return largest([wanted, reading].find((some) => some.length) ?? taps, (tap) => tap.score);
}

/** @param {{location: number}} tap @param {TypedText} typed */
function readsAWord({ location }, typed) {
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
