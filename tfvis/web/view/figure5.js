// Figure 5's data and its line, as in tfvis/explain/views/ and tfvis/charts/figure5/layout.py.

import { namedWords } from "../model/ledger.js";
import { range } from "../model/numbers.js";
import { rules } from "../model/rules.js";
import { clipped } from "./elements.js";

/** @import { Reading } from "../model/reading.js" */

const RIGHT_TO_LEFT = /^\P{L}*[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/u;

/** @param {Reading} reading @param {number} filter @param {number} output */
export function filterView(reading, filter, output = reading.passes[filter].peak) {
  const { typed } = reading;
  const pass = reading.passes[filter];
  const { firstPosition, activations } = pass;
  const position = firstPosition + output;
  const taps = pass.tapsAt(output);
  const read = typed.withVerbs(namedWords(pass, output, typed));
  const locations = taps.map((tap) => tap.location);
  const drawn = windowAround(position, locations, firstPosition, activations.length);
  const tokens = drawn.filter((token) => token in typed.words);
  const words = tokens.map((token) => clipped(typed.words[token]));

  const places = [...drawn, ...locations, ...taps.map((tap) => tap.base)];
  const frame = {
    row: 0,
    left: Math.min(...places) - 0.5,
    slots: Math.max(...places) - Math.min(...places) + 1,
    flipped: RIGHT_TO_LEFT.test(words.join("")),
    highest: Math.max(...drawn.map((place) => activations[place - firstPosition])) || 1,
    characters: charactersAWord(words),
  };
  const centre = position in typed.words ? `“${typed.words[position]}”` : "the padding";
  const bias = Math.round(pass.biasAt(output) * 10) / 10;
  const signedBias = `${bias < 0 ? "−" : "+"}${Math.abs(bias).toFixed(1)}`;
  const sums = `activation ${activations[output].toFixed(2)}, bias ${signedBias}`;
  const heading = `Filter ${filter} centred on ${clipped(centre, 24)}: ${sums}`;
  const datasets = {
    sentences: [{ ...frame, heading, note: "", first: taps[0].base, last: taps.at(-1)?.base }],
    curve: drawn.map((place) => ({
      ...frame,
      position: place,
      activation: activations[place - firstPosition],
      centre: clipped(typed.words[place] ?? "(padding)", 120),
      chosen: place === position,
    })),
    taps: taps.map((tap) => ({ ...frame, ...tap, reads: blend(tap, typed.words), carries: "" })),
    words: tokens.map((token, place) => ({
      ...frame,
      position: token,
      line: 0,
      word: words[place],
      known: reading.known[token],
      read: read.includes(token),
      chunked: false,
    })),
  };
  const span = `${tokens[0] + 1} to ${tokens[0] + tokens.length} of ${typed.words.length}`;
  const excerpt = tokens.length < typed.words.length ? `This is an excerpt: tokens ${span}.` : "";
  return { datasets, excerpt, line: filterLine(reading, filter, output, typed.spell(read)) };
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

/**
 * Eq. 6's two weights, such as: 80% “not” + 20% “so”.
 * @param {{location: number, sides: {token: number}[]}} tap @param {string[]} words
 */
function blend({ location, sides }, words) {
  if (location <= -1 || location >= words.length) return "100% padding";
  const parts = sides.flatMap(({ token }) => {
    const percent = Math.round(100 * (1 - Math.abs(location - token)));
    return percent
      ? `${percent}% ${token in words ? `“${clipped(words[token])}”` : "padding"}`
      : [];
  });
  return parts.join(" + ");
}

/**
 * @param {Reading} reading @param {number} filter @param {number} output
 * @param {string} pattern
 */
function filterLine(reading, filter, output, pattern) {
  const { activations, peak } = reading.passes[filter];
  const name = `Filter ${filter}`;
  if (activations[output] === 0) {
    const where = output === peak ? "on this text" : "here";
    return `${name} is silent ${where}: its taps' scores and its bias add up to zero or less.`;
  }
  const found = pattern ? `read “${clipped(pattern, 120)}”` : "fired on no word in particular";
  const part = partPlayed(reading, filter, pattern);
  if (output === peak) return `${name} ${found}. It ${part}.`;
  return `${name} ${found} here. Over the whole text, it ${part}.`;
}

/** @param {Reading} reading @param {number} filter @param {string} pattern */
function partPlayed(reading, filter, pattern) {
  const firing = reading.firings[filter];
  const { effect } = firing;
  if (Math.abs(effect) < rules.noEffect) return "barely affects the answer";
  const part = `gives ${Math.abs(effect).toFixed(1)} towards ${reading.favoured(effect)}`;
  if (effect < 0) return `${part}, but is outvoted`;
  const reason = reading.reasons.find(({ firings }) => firings.includes(firing));
  if (!reason?.tokens.length || reason.effect <= 0) return part;
  const spelled = reading.typed.spell(reason.tokens);
  const whole = spelled === pattern ? "that reason" : `the reason “${clipped(spelled, 120)}”`;
  if (Math.abs(reason.effect - effect) < rules.noEffect) return `${part}, which is all of ${whole}`;
  return `${part}; with other filters, ${whole} comes to ${reason.effect.toFixed(1)}`;
}
