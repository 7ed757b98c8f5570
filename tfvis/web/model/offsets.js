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
 * @param {Filter} filter @param {Clues} clues @param {Switches} on
 */
export function tapOffsets({ taps }, clues, on) {
  const outputs = clues.length + taps.length - 1;
  const offsets = taps.map((tap, number) => {
    const still = new Float64Array(outputs);
    if (on.static && tap.offset) return still.fill(tap.offset);
    if (on.dynamic && tap.conv) return still.map(convolved(tap.conv, taps.length, clues));
    if (on.dynamic && tap.pointer) {
      const firstBase = number + 1 - taps.length;
      return still.map(pointed(tap.pointer, firstBase, Math.sign(tap.spacing), clues));
    }
    return still;
  });
  // An outer pointer moves at least as far as the one inside it. A side has two at most.
  taps.forEach((tap, number) => {
    const inner = number - Math.sign(tap.spacing);
    if (!tap.pointer || !taps[inner].pointer) return;
    const further = tap.spacing < 0 ? Math.min : Math.max;
    offsets[number] = offsets[number].map((offset, at) => further(offset, offsets[inner][at]));
  });
  return offsets;
}

/**
 * offset = reach · tanh(a convolution over the filter's span, and its reach on each side)
 * @param {{kernel: number[], bias: number}} conv @param {number} width @param {Clues} clues
 * @returns {(_: number, output: number) => number}
 */
function convolved({ kernel, bias }, width, { length, reach, hidden }) {
  const channels = hidden.length / length;
  return (_, output) => {
    const firstToken = output + 1 - width - reach;
    return reach * Math.tanh(bias + dot(kernel, hidden, firstToken * channels));
  };
}

/**
 * offset = Σ_s s · softmax_s(key(base + s) + prior(s)), for steps s outwards from 0 to the reach
 * @param {{key: number[], odds: number[]}} pointer
 * @param {number} firstBase @param {number} outwards @param {Clues} clues
 * @returns {(_: number, output: number) => number}
 */
function pointed({ key, odds }, firstBase, outwards, { project }) {
  const appeal = project(key).map(appealOf);
  return (_, output) => {
    let total = 0;
    let distance = 0;
    for (let step = 0; step < odds.length; step++) {
      const chance = odds[step] * appealAt(appeal, firstBase + output + outwards * step);
      total += chance;
      distance += chance * step;
    }
    return (outwards * distance) / total;
  };
}

/**
 * That softmax itself, at one position: each token in the tap's reach, with its share.
 * @param {{key: number[], odds: number[]}} pointer
 * @param {number} base @param {number} outwards @param {Clues["project"]} project
 */
export function pointerShares({ key, odds }, base, outwards, project) {
  const appeal = project(key).map(appealOf);
  const chances = odds.map((prior, step) => prior * appealAt(appeal, base + outwards * step));
  const total = sum(chances);
  return chances.map((chance, step) => ({ token: base + outwards * step, share: chance / total }));
}

/** @param {number} key */
function appealOf(key) {
  return Math.exp(clamped(key, -rules.keyLimit, rules.keyLimit));
}

/** The padding's key is zero. @param {number[]} appeal @param {number} token */
function appealAt(appeal, token) {
  return token >= 0 && token < appeal.length ? appeal[token] : 1;
}
