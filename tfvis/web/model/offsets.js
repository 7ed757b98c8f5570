// Where a filter's taps move to, as in tfvis/nn/predictors.py.
//
// An *output* is a place where a filter stands. At output 0, its last tap is on the first token.

import { clamped, dot, sum } from "./numbers.js";
import { rules } from "./rules.js";

/** @import { Filter } from "./unpack.js" */

/**
 * @typedef {{dynamic: boolean, static: boolean}} Switches which offsets are on
 *
 * @typedef {object} Clues what a predictor sees of the text
 * @property {number} length in tokens
 * @property {number} reach
 * @property {(key: number[]) => number[]} project each token's product with a key
 * @property {Float32Array} hidden each token's narrow projection, end to end
 */

/**
 * For each tap, its offset at each output.
 * @param {Filter} filter @param {Clues} clues @param {Switches} on @returns {number[][]}
 */
export function tapOffsets({ taps }, clues, on) {
  const offsets = taps.map((tap, number) => {
    const own = Array(clues.length + taps.length - 1).fill(0);
    if (on.static && tap.offset) own.fill(tap.offset);
    if (on.dynamic && tap.conv) convolve(own, tap.conv, taps.length, clues);
    if (on.dynamic && tap.pointer) {
      point(own, tap.pointer, number + 1 - taps.length, Math.sign(tap.spacing), clues);
    }
    return own;
  });
  // An outer pointer moves at least as far as the one inside it. A side has two at most.
  taps.forEach((tap, number) => {
    const outwards = Math.sign(tap.spacing);
    if (!tap.pointer || !taps[number - outwards].pointer) return;
    const [own, inner] = [offsets[number], offsets[number - outwards]];
    for (let at = 0; at < own.length; at++) {
      if (outwards * inner[at] > outwards * own[at]) own[at] = inner[at];
    }
  });
  return offsets;
}

/**
 * offset = reach · tanh(a convolution over the filter's span, and its reach on each side)
 * @param {number[]} offsets to fill
 * @param {{kernel: number[], bias: number}} conv @param {number} width @param {Clues} clues
 */
function convolve(offsets, { kernel, bias }, width, { length, reach, hidden }) {
  const channels = hidden.length / length;
  for (let output = 0; output < offsets.length; output++) {
    const firstToken = output + 1 - width - reach;
    offsets[output] = reach * Math.tanh(bias + dot(kernel, hidden, firstToken * channels));
  }
}

/**
 * offset = Σ_s s · softmax_s(key(base + s) + prior(s)), for steps s outwards from 0 to the reach
 * @param {number[]} offsets to fill @param {{key: number[], odds: number[]}} pointer
 * @param {number} firstBase @param {number} outwards @param {Clues} clues
 */
function point(offsets, { key, odds }, firstBase, outwards, { length, project }) {
  // This is most of a keystroke's work. Padded with a key of zero, its loop needs no test.
  const margin = offsets.length - length + odds.length;
  const appeal = Array(offsets.length + 2 * margin).fill(1);
  project(key).forEach((score, token) => {
    appeal[margin + token] = appealOf(score);
  });
  for (let output = 0; output < offsets.length; output++) {
    const base = margin + firstBase + output;
    let total = 0;
    let distance = 0;
    for (let step = 0; step < odds.length; step++) {
      const chance = odds[step] * appeal[base + outwards * step];
      total += chance;
      distance += chance * step;
    }
    offsets[output] = (outwards * distance) / total;
  }
}

/**
 * That softmax itself, at one position: each token in the tap's reach, with its share.
 * @param {{key: number[], odds: number[]}} pointer
 * @param {number} base @param {number} outwards @param {Clues["project"]} project
 */
export function pointerShares({ key, odds }, base, outwards, project) {
  const keys = project(key);
  const chances = odds.map((prior, step) => prior * appealOf(keys[base + outwards * step] ?? 0));
  const total = sum(chances);
  return chances.map((chance, step) => ({ token: base + outwards * step, share: chance / total }));
}

/** @param {number} key */
function appealOf(key) {
  return Math.exp(clamped(key, -rules.keyLimit, rules.keyLimit));
}
