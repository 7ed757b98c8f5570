// An MCCNN's forward pass, a filter at a time, as in tfvis/nn/ and tfvis/networks/.
//
// An *output* is a place where a filter is applied. At output 0, its last tap is on the first token.

import { argmax, clamped, dot, softmax, sum } from "./numbers.js";

/** @import { Filter, Model } from "./unpack.js" */

const KEY_LIMIT = 15;
const NEUTRAL = 1; // of three labels on one scale

/** What one filter did along one text. */
export class FilterPass {
  /**
   * @param {Filter} filter
   * @param {number[][][]} scores what a tap would score on a token, by word table, tap and token
   * @param {number[][]} offsets by tap and output
   */
  constructor(filter, scores, offsets) {
    this.filter = filter;
    this.scores = scores;
    this.offsets = offsets;
    /** The position of the centre tap at output 0. */
    this.firstPosition = -filter.taps[filter.taps.length - 1].spacing;
    this.sums = scores.map((byTap) => this.#sumsOf(byTap));
    // F = Σ_c f(w * x_c + b)  (Eq. 10)
    const [one, other] = this.sums;
    this.activations = one.map((value, at) => Math.max(0, value) + Math.max(0, other[at]));
    this.peak = argmax(this.activations.map((_, output) => this.level(output)));
    this.activation = this.activations[this.peak];
  }

  /** The activation or, where the filter is silent, how close it came. @param {number} output */
  level(output) {
    return this.activations[output] || Math.max(this.sums[0][output], this.sums[1][output]);
  }

  /** The same with one tap moved by `shift`, at every output. @param {number} tap @param {number} shift */
  dragged(tap, shift) {
    const moved = this.offsets.map((own, at) => (at === tap ? own.map((by) => by + shift) : own));
    return new FilterPass(this.filter, this.scores, moved);
  }

  /**
   * Where each tap read at one output, and what each of the two tokens beside it gave.
   * @param {number} output
   * @param {number[][][]} tables by default, those that got past their ReLU, if any did
   */
  tapsAt(output, tables = this.#countedTables(output)) {
    return this.filter.taps.map(({ kind }, tap) => {
      const base = this.#base(output, tap);
      const offset = this.offsets[tap][output];
      const location = base + offset;
      const sides = [Math.floor(location), Math.floor(location) + 1].map((token) => ({
        token,
        part: sum(tables.map((byTap) => share(byTap[tap], token, location))),
      }));
      return { tap, kind, base, offset, location, sides, score: sides[0].part + sides[1].part };
    });
  }

  /**
   * y(p0) = Σ_i w(p_i) · x(p0 + p_i + Δp_i)  (Eq. 4), with the bias, for one word table
   * @param {number[][]} byTap
   */
  #sumsOf(byTap) {
    /** @type {number[]} */
    const sums = Array(this.offsets[0].length).fill(this.filter.bias);
    byTap.forEach((scores, tap) => {
      const [firstBase, offsets] = [this.#base(0, tap), this.offsets[tap]];
      for (let output = 0; output < sums.length; output++) {
        const location = firstBase + output + offsets[output];
        const left = Math.floor(location);
        sums[output] += share(scores, left, location) + share(scores, left + 1, location);
      }
    });
    return sums;
  }

  /** @param {number} output */
  #countedTables(output) {
    const silent = this.activations[output] === 0;
    return this.scores.filter((_, table) => silent || this.sums[table][output] > 0);
  }

  /** @param {number} output @param {number} tap */
  #base(output, tap) {
    return this.firstPosition + output + this.filter.taps[tap].spacing;
  }
}

/**
 * A token's score, weighted by K(p, q) = 1 - |p - q|  (Eq. 6). Outside the text it is zero.
 * @param {number[]} scores @param {number} token @param {number} location
 */
function share(scores, token, location) {
  return token >= 0 && token < scores.length ? scores[token] * (1 - Math.abs(location - token)) : 0;
}

/** @param {Model} model @param {number[]} rows the text's, in the vocabulary @param {Switches} on */
export function runNetwork(model, rows, on) {
  const { numbers, ofWord } = productsOf(model);
  const products = rows.map(ofWord);
  /** @param {number[]} weights @param {number} table */
  const inTable = (weights, table) => {
    const at = 2 * (numbers.get(weights) ?? 0) + table;
    return products.map((word) => word[at]);
  };
  /** A predictor reads the sum of a word's two vectors. @param {number[]} weights */
  const project = (weights) => {
    const tuned = inTable(weights, 1);
    return inTable(weights, 0).map((fixed, token) => fixed + tuned[token]);
  };

  return model.banks.flatMap(({ narrow, filters }) => {
    const channels = narrow.map(project);
    const hidden = Float32Array.from(rows.flatMap((_, at) => channels.map((each) => each[at])));
    const clues = { length: rows.length, reach: model.reach, project, hidden };
    return filters.map((filter) => {
      const scores = [0, 1].map((table) => filter.taps.map((tap) => inTable(tap.weight, table)));
      return new FilterPass(filter, scores, tapOffsets(filter, clues, on));
    });
  });
}

/** @param {Model} model @param {FilterPass[]} passes */
export function logitsOf(model, passes) {
  return model.baseline.map(
    (bias, label) => bias + sum(passes.map((pass) => pass.activation * pass.filter.votes[label])),
  );
}

const MOST_WORDS_KEPT = 4000;
/** @type {WeakMap<Model, {numbers: Map<number[], number>, ofWord: (row: number) => Float32Array}>} */
const keptProducts = new WeakMap();

/**
 * A word's dot products with every row of weights that reads words, in both tables. They are most
 * of the work, and a keystroke changes only one word, so they are kept.
 * @param {Model} model
 */
function productsOf(model) {
  const known = keptProducts.get(model);
  if (known) return known;
  const readers = model.banks.flatMap(({ narrow, filters }) => {
    const taps = filters.flatMap((filter) => filter.taps);
    const keys = taps.flatMap(({ pointer }) => (pointer ? [pointer.key] : []));
    return [...narrow, ...keys, ...taps.map((tap) => tap.weight)];
  });
  /** @type {Map<number, Float32Array>} */
  const words = new Map();
  /** @param {number} row */
  const ofWord = (row) => {
    let products = words.get(row);
    if (!products) {
      const vectors = model.vectors(row);
      products = Float32Array.from(readers.flatMap((each) => vectors.map((x) => dot(each, x))));
      if (words.size === MOST_WORDS_KEPT) words.clear();
      words.set(row, products);
    }
    return products;
  };
  const made = { numbers: new Map(readers.map((weights, number) => [weights, number])), ofWord };
  keptProducts.set(model, made);
  return made;
}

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
function tapOffsets({ taps }, clues, on) {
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
    appeal[margin + token] = Math.exp(clamped(score, -KEY_LIMIT, KEY_LIMIT));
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

/** What a set of logits says, and what the effects add up to. Labels are their numbers here. */
export class Answer {
  /** @param {Model} model @param {number[]} logits @param {number} [side] */
  constructor({ labels, colours, hasBand }, logits, side) {
    this.labels = labels;
    this.colours = colours;
    this.logits = logits;
    this.chances = softmax(logits);
    this.label = argmax(logits);
    this.isNeutral = hasBand && this.label === NEUTRAL;
    /** The class that effects count towards: the label, or if that is neutral, the stronger end. */
    this.side = side ?? (this.isNeutral ? 2 * Number(logits[2] >= logits[0]) : this.label);
    /** The class that they count against, or null for the mean of the others. */
    this.rival = hasBand || labels.length === 2 ? labels.length - 1 - this.side : null;
    this.contrast = labels.map((_, label) => {
      if (label === this.side) return 1;
      return this.rival === null ? -1 / (labels.length - 1) : -Number(label === this.rival);
    });
    this.margin = this.contrasted(logits);
    /** The answer is neutral while the margin is within ± this. */
    this.band = hasBand ? Math.max(0, 2 * logits[NEUTRAL]) : 0;
    const [own, rival] = [labels[this.side], labels[this.rival ?? -1]];
    const isFirstOfTwo = labels.length === 2 && this.side === 0 && rival !== "negative";
    /** The sign that is printed on an effect towards the side, as in tfvis/charts/. */
    this.way = isFirstOfTwo || (own === "negative" && rival === "positive") ? -1 : 1;
  }

  /** @param {number[]} byLabel */
  contrasted(byLabel) {
    return sum(byLabel.map((value, label) => value * this.contrast[label]));
  }

  /**
   * Whom an effect speaks for: the side, or else the rival with the most `appeal`.
   * @param {number} effect @param {number[]} appeal
   */
  favoured(effect, appeal = this.logits) {
    if (effect >= 0) return this.side;
    return argmax(appeal.map((value, label) => (this.contrast[label] < 0 ? value : -Infinity)));
  }
}
