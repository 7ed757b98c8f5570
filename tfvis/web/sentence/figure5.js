// Figure 5's data, as in tfvis/explain/views/filter_view.py and tfvis/charts/figure5/layout.py.

import { rankedWords } from "../explain/naming.js";
import { largest, range, rounded, sum } from "../model/numbers.js";
import { rules } from "../model/rules.js";
import { blendOf, clipped } from "../view/words.js";

/** @import { Trace } from "../explain/trace.js" */

const RIGHT_TO_LEFT = /^\P{L}*[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/u;

/** @param {Trace} trace @param {number} filter @param {number} output */
export function filterView(trace, filter, output) {
  const { typed } = trace;
  const pass = trace.passes[filter];
  const { firstPosition, activations } = pass;
  const position = firstPosition + output;
  const taps = pass.tapsAt(output);
  const read = typed.withVerbs(rankedWords(pass, output, typed).tokens);
  const locations = taps.map((tap) => tap.location);
  const drawn = windowAround(position, locations, firstPosition, activations.length);
  const tokens = drawn.filter((token) => token in typed.words);
  const words = tokens.map((token) => clipped(typed.words[token]));
  const isExcerpt = tokens.length < typed.words.length;

  const shift = shiftOf(trace, filter);
  const [from, to] = [drawn[0] - Math.max(0, shift), drawn[drawn.length - 1] - Math.min(0, shift)];
  const points = range(from, to + 1)
    .filter((at) => at - firstPosition in activations)
    .map((at) => ({
      position: at,
      place: at + shift,
      activation: activations[at - firstPosition],
      chosen: at === position,
    }));
  const firing = points.filter((point) => point.chosen || (point.activation > 0 && !isExcerpt));
  const places = [...tokens, ...locations, ...taps.map((tap) => tap.base)];
  places.push(...firing.map((point) => point.place));
  const [first, last] = [Math.min(...places), Math.max(...places)];
  const curve = points.filter(({ place }) => place >= first && place <= last);
  const frame = {
    row: 0,
    left: first - 0.5,
    slots: last - first + 1,
    flipped: RIGHT_TO_LEFT.test(words.join("")),
    highest: Math.max(...curve.map((point) => point.activation)) || 1,
  };

  const [start, end] = [tokens[0], tokens[tokens.length - 1]];
  const sentence = {
    heading: "",
    note: "",
    first: taps[0].base,
    last: taps[taps.length - 1].base,
    before: start === 0 ? Math.max(0, start - first) : 0,
    after: end === typed.words.length - 1 ? Math.max(0, last - end) : 0,
    start: start - 0.5,
    end: end + 0.5,
  };
  const scores = taps.map((tap) => tap.score);
  const strongest = Math.max(...scores.map(Math.abs)) || 1;
  const characters = charactersAWord(words);
  const datasets = {
    sentences: [{ ...frame, ...sentence }],
    curve: curve.map((point) => ({ ...frame, ...point })),
    taps: taps.map((tap) => ({
      ...frame,
      ...tap,
      reads: blendOf(tap.location, typed.words),
      label: tap.score <= -rules.tapMatters * strongest ? "against" : "",
      weight: Math.abs(tap.score) / strongest,
      sum: spelledSum(scores, activations[output]),
    })),
    words: tokens.map((token, place) => ({
      ...frame,
      position: token,
      line: 0,
      word: words[place],
      known: trace.known[token],
      read: read.includes(token),
      chunked: false,
      characters,
    })),
  };
  const notes = [
    tokens.some((token) => !trace.known[token]) &&
      "The model does not know the words in grey italics.",
    isExcerpt && `This is an excerpt: tokens ${start + 1} to ${end + 1} of ${typed.words.length}.`,
  ];
  return { datasets, read, notes: notes.filter(Boolean).join(" ") };
}

/**
 * From the centre tap to the place that the filter leans on most, at its peak.
 * @param {Trace} trace @param {number} filter
 */
function shiftOf({ passes, firings }, filter) {
  const pass = passes[filter];
  if (pass.activation === 0) return 0;
  const sides = pass.tapsAt(pass.peak).flatMap((tap) => tap.sides);
  /** @param {{token: number}} side */
  const credit = ({ token }) => sum(sides.map((side) => (side.token === token ? side.part : 0)));
  const best = largest(sides, credit);
  if (credit(best) <= 0) return 0;
  return (firings[filter].best ?? best.token) - pass.firstPosition - pass.peak;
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

/**
 * The positions to draw: a window around the centre, and any more that it takes to hold every tap.
 * @param {number} centre @param {number[]} locations @param {number} first @param {number} count
 */
function windowAround(centre, locations, first, count) {
  const [size, stop] = [rules.wordWindow, first + count];
  if (count <= rules.stretch * size) return range(first, stop);
  const start = Math.max(first, Math.min(centre - Math.floor(size / 2), stop - size));
  const from = Math.min(start, ...locations.map(Math.floor));
  const to = Math.max(start + size - 1, ...locations.map(Math.ceil));
  return range(Math.max(first, from), Math.min(stop, to + 1));
}

/** How many one position must hold, for no two neighbours to touch. @param {string[]} words */
function charactersAWord(words) {
  const widths = words.map((word) => word.replace(/[\u2e80-\u{10ffff}]/gu, "ww").length);
  return Math.max(...widths.map((width, place) => (width + (widths[place - 1] ?? 0)) / 2 + 0.8));
}
