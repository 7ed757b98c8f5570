// Figure 5's data, as in tfvis/explain/filter_view.py and tfvis/charts/sampling.py.
// Distances across are in characters, and Python's template turns them into pixels.

import {
  ascending,
  clamped,
  interpolated,
  largest,
  range,
  rounded,
  sum,
} from "../model/numbers.js";
import { creditByToken, rankedWords } from "../model/trace.js";
import { answerOf, blendOf, clipped, counted, quoted, signed } from "./elements.js";

/** @import { Pull } from "../model/apart.js" */
/** @import { FilterPass } from "../model/network.js" */
/** @import { TypedText } from "../model/tokens.js" */
/** @import { Trace } from "../model/trace.js" */

/** @typedef {ReturnType<typeof filterView>} FilterView */

const WORD_WINDOW = 28; // tokens drawn around a firing
const STRETCH = 1.4; // a text this much longer than the window is still drawn whole
const MATTERS = 0.25; // of the largest score among a filter's taps
const PADDING_SLOT = 2.5;
const PADDING_SHARE = 0.1;
const LABEL_ROOM = 5;
const RIGHT_TO_LEFT = /^\P{L}*[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/u;

/** @param {Trace} trace @param {number} filter @param {number} output @param {number[]} words picked */
export function filterView(trace, filter, output, words) {
  const { typed } = trace;
  const pass = trace.passes[filter];
  const taps = pass.tapsAt(output);
  const read = typed.withVerbs(rankedWords(pass, output, typed).tokens);
  const picked = typed.withVerbs(words);
  const place = placeOf(pass, output, typed);
  const needed = [...picked, ...read, ...taps.map((tap) => tap.location)];
  const tokens = windowAround(place, needed, typed.words.length);
  return { trace, filter, pass, output, taps, read, picked, place, tokens };
}

/** What the filter read, and its part in the answer. @param {FilterView} view */
export function filterLine({ trace: { typed, firings, answer }, filter, pass, output, read }) {
  const name = `Filter ${filter}`;
  if (!pass.activations[output]) {
    return `${name} does not fire ${pass.activation ? "here" : "on this text"}.`;
  }
  const found = read.length
    ? `reads ${quoted(typed.spell(read), 120)}`
    : "fires on no word in particular";
  if (output !== pass.peak) return `${name} ${found} here, but pooling keeps a stronger firing.`;
  const { effect, towards } = firings[filter];
  return `${name} ${found}, and gives ${Math.abs(effect).toFixed(1)} towards ${answer.labels[towards]}.`;
}

/** What a reader of the figure needs to be told. @param {FilterView} view */
export function notesOn({ trace: { known }, tokens }) {
  const notes = [
    tokens.some((token) => !known[token]) && "The model does not know the words in grey italics.",
    tokens.length < known.length &&
      `This is an excerpt of a text of ${counted(known.length, "token")}.`,
  ];
  return notes.filter(Boolean).join(" ");
}

/**
 * The token over which a firing is drawn: its best word, or else its best mark, or else its centre.
 * @param {FilterPass} pass @param {number} output @param {TypedText} typed
 */
function placeOf(pass, output, typed) {
  const centre = clamped(pass.firstPosition + output, 0, typed.words.length - 1);
  if (!pass.activations[output]) return centre;
  const [mark, credit] = largest([...creditByToken(pass, output)], ([, part]) => part) ?? [];
  return rankedWords(pass, output, typed).best ?? (credit > 0 ? mark : centre);
}

/** @param {number} centre @param {number[]} needed @param {number} count */
function windowAround(centre, needed, count) {
  if (count <= STRETCH * WORD_WINDOW) return range(0, count);
  const start = clamped(centre - WORD_WINDOW / 2, 0, count - WORD_WINDOW);
  const more = needed
    .map((place) => clamped(place, 0, count - 1))
    .flatMap((place) => range(Math.floor(place) - 1, Math.ceil(place) + 2));
  const tokens = ascending([...range(start, start + WORD_WINDOW), ...more]);
  return tokens.filter((token) => token >= 0 && token < count);
}

/**
 * The chart's datasets. With `rows`, it is Pull apart: the first words stand under each other.
 * @param {FilterView[]} views @param {number} pitch @param {Pull["rows"]} [rows] @param {number} way the sign to print
 */
export function samplingData(views, pitch, rows, way = 1) {
  const all = views.map((view, row) => marksOf(view, row, way, rows?.[row]));
  const sentences = all.map((each) => each.sentence);
  const [words, taps] = [all.flatMap((each) => each.words), all.flatMap((each) => each.taps)];
  const keys = words.filter((word) => word.read || word.picked);
  const needed = taps.flatMap((tap) => (tap.leads ? [tap.start, tap.x] : []));
  const focus = [
    ...keys.flatMap(({ x, half }) => [x - half, x + half]),
    ...[...needed, ...sentences.map(({ x }) => x)].flatMap((x) => [x - 2, x + 2]),
  ];
  const low = Math.min(...sentences.map((each) => each.before));
  const high = Math.max(...sentences.map((each) => each.after));
  const frame = {
    ...{ rows: views.length, headed: Boolean(rows), aligned: Boolean(rows), low, high, pitch },
    near: Math.max(low, Math.min(...focus)),
    far: Math.min(high, Math.max(...focus)),
    longest: Math.max(0, ...keys.map(({ word }) => charactersOf(word))),
    highest: Math.max(...words.map((word) => word.activation)) || 1,
    flipped: RIGHT_TO_LEFT.test(words.map(({ word }) => word).join("")),
  };
  return { sentences, words, taps, frame: [frame] };
}

/** @param {FilterView} view @param {number} row @param {number} way @param {Pull["rows"][number]} [pulled] */
function marksOf(view, row, way, pulled) {
  const { trace, pass, output, picked } = view;
  const placed = wordsOf(view);
  const places = view.taps.flatMap((tap) => [tap.base, tap.location]);
  const fromStart = acrossOf(placed, Math.min(...places), Math.max(...places), trace.known.length);
  /** @param {number} place */
  const across = (place) => fromStart(place) - (pulled ? fromStart(pulled.pair.tokens[0]) : 0);
  const words = placed.map(({ place, ...word }) => ({ row, ...word, x: across(place) }));
  const scores = view.taps.map((tap) => tap.score);
  const strongest = Math.max(...scores.map(Math.abs)) || 1;
  const taps = view.taps.map(({ tap, kind, base, offset, location, score }) => {
    const weight = Math.abs(score) / strongest;
    const isOnPicked = picked.some((token) => Math.abs(location - token) <= 0.5);
    const leads = isOnPicked ? weight >= MATTERS / 2 : weight >= MATTERS && !pulled;
    return {
      ...{ row, tap, kind, base, offset, score, weight, leads, line: 0 },
      ...{ start: across(base), x: across(location), label: leads ? signed(score) : "" },
      reads: blendOf(location, trace.typed.words),
      sum: spelledSum(scores, pass.activations[output]),
    };
  });
  // A figure that would touch the one before it goes on the other of two lines.
  const labelled = taps.filter((tap) => tap.label).sort((a, b) => a.x - b.x);
  labelled.slice(1).forEach((tap, at) => {
    if (tap.x - labelled[at].x < LABEL_ROOM) tap.line = 1 - labelled[at].line;
  });
  const sentence = {
    ...{ row, first: taps[0].start, last: taps[taps.length - 1].start, x: across(view.place) },
    ...{ before: across(-Infinity), start: across(-0.5), after: across(Infinity) },
    end: across(trace.known.length - 0.5),
    heading: pulled ? `gap ${pulled.gap}` : "",
    note: pulled ? `joint ${signed(way * pulled.pair.joint)}\n${answerOf(trace.answer, 0)}` : "",
    activation: pass.activations[output],
  };
  return { sentence, words, taps };
}

/** With an ellipsis for each run that is left out. @param {FilterView} view */
function wordsOf({ trace: { typed, known }, pass, output, tokens, read, picked }) {
  /** @type {Map<number, number>} each token's strongest firing */
  const levels = new Map();
  pass.activations.forEach((activation, at) => {
    if (!activation || Math.abs(at - output) > 100) return;
    const place = placeOf(pass, at, typed);
    levels.set(place, Math.max(activation, levels.get(place) ?? 0));
  });
  const skipped = [...tokens, known.length].flatMap((token, at) => {
    const before = tokens[at - 1] ?? -1;
    return token - before > 1 ? (token + before) / 2 : [];
  });
  return ascending([...tokens, ...skipped]).map((place) => {
    const token = tokens.includes(place) ? place : -1;
    const word = token < 0 ? "…" : clipped(typed.words[token]);
    return {
      ...{ place, token, word, known: known[token] ?? true, activation: levels.get(token) ?? 0 },
      ...{ read: read.includes(token), picked: picked.includes(token) },
      half: Math.max(3.5, charactersOf(word) + 1.5) / 2,
    };
  });
}

/**
 * How far across each place is. The padding that taps reach, from `first` to `last`, is squeezed.
 * @param {{token: number, half: number}[]} words
 * @param {number} first @param {number} last @param {number} count
 */
function acrossOf(words, first, last, count) {
  const slots = words.map(({ half }) => 2 * half);
  const [end, width] = [count - 0.5, sum(slots)];
  const [before, after] = [-0.5 - first, last - end].map((beyond) =>
    beyond > 0 ? Math.min(PADDING_SLOT * (beyond + 0.5), PADDING_SHARE * width) : 0,
  );
  const knots = words.flatMap(({ token }, at) => {
    const start = sum(slots.slice(0, at));
    return token < 0 ? [] : [0, 1].map((edge) => [token + edge - 0.5, start + edge * slots[at]]);
  });
  knots.unshift([Math.min(first, -0.5) - 0.5, -before], [-0.5, 0]);
  knots.push([end, width], [Math.max(last, end) + 0.5, width + after]);
  const [places, distances] = [0, 1].map((axis) => knots.map((knot) => knot[axis]));
  return (/** @type {number} */ place) =>
    interpolated(clamped(place, places[0], places[places.length - 1]), places, distances);
}

/** Emoji and East Asian letters take two. @param {string} word */
function charactersOf(word) {
  return word.replace(/[\u2e80-\u{10ffff}]/gu, "ww").length;
}

/**
 * Such as "14.1 + 8.0 − 18.7 (bias) = 3.4". The bias takes the rounding.
 * @param {number[]} scores @param {number} activation
 */
function spelledSum(scores, activation) {
  if (activation <= 0) return "the scores and the bias come to zero or less";
  const terms = scores.map((score) => rounded(score, 1));
  terms.push(rounded(rounded(activation, 1) - sum(terms), 1));
  const spelled = terms.map((term) => `${term < 0 ? "−" : "+"} ${Math.abs(term).toFixed(1)}`);
  return `${spelled.join(" ").replace(/^\+ /, "")} (bias) = ${activation.toFixed(1)}`;
}
