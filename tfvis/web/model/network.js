// An MCCNN's forward pass, a filter at a time, as in tfvis/networks/ and tfvis/explain/taps.py.

import { argmax, dot, sum } from "./numbers.js";
import { tapOffsets } from "./offsets.js";

/** @import { Switches } from "./offsets.js" */
/** @import { Filter, Model } from "./unpack.js" */

/** What one filter did along one text. */
export class FilterPass {
  /**
   * @param {Filter} filter
   * @param {number[][][]} scores what a tap would score on a token, by word table, tap and token
   * @param {Float64Array[]} offsets by tap and output
   */
  constructor(filter, scores, offsets) {
    this.filter = filter;
    this.scores = scores;
    this.offsets = offsets;
    /** The position of the centre tap at output 0. */
    this.firstPosition = -filter.taps[filter.taps.length - 1].spacing;
    // y(p0) = Σ_i w(p_i) · x(p0 + p_i + Δp_i)  (Eq. 4), for each word table
    this.sums = scores.map((byTap) =>
      offsets[0].map((_, output) => {
        let total = filter.bias;
        for (let tap = 0; tap < byTap.length; tap++) {
          const location = this.#base(output, tap) + offsets[tap][output];
          const left = Math.floor(location);
          total += share(byTap[tap], left, location) + share(byTap[tap], left + 1, location);
        }
        return total;
      }),
    );
    // F = Σ_c f(w * x_c + b)  (Eq. 10)
    const [one, other] = this.sums;
    this.activations = one.map((value, at) => Math.max(0, value) + Math.max(0, other[at]));
    /** A silent filter's peak is the output at which it came closest to firing. */
    this.peak = argmax(this.activations.map((value, at) => value || Math.max(one[at], other[at])));
    this.activation = this.activations[this.peak];
  }

  /**
   * Where each tap read at one output, and what each of the two tokens beside it gave.
   * @param {number} output
   */
  tapsAt(output) {
    const tables = this.#countedTables(output);
    const taps = this.filter.taps.map(({ kind }, tap) => {
      const base = this.#base(output, tap);
      const offset = this.offsets[tap][output];
      const location = base + offset;
      const sides = [Math.floor(location), Math.floor(location) + 1].map((token) => ({
        token,
        part: sum(tables.map((byTap) => share(byTap[tap], token, location))),
      }));
      return { tap, kind, base, offset, location, sides, score: sides[0].part + sides[1].part };
    });
    const positive = sum(taps.map((tap) => Math.max(0, tap.score))) || 1;
    return taps.map((tap) => ({ ...tap, share: Math.max(0, tap.score) / positive }));
  }

  /** With the taps' scores, it adds up to the activation. @param {number} output */
  biasAt(output) {
    return this.filter.bias * this.#countedTables(output).length;
  }

  /**
   * Of a filter that fires, only the word tables that got past their ReLU count.
   * @param {number} output
   */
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

/**
 * @param {Model} model @param {number[]} rows the text's, in the vocabulary
 * @param {Switches} on
 */
export function runNetwork(model, rows, on) {
  const { dimensions, reach } = model;
  // A word's products are taken once, however often a long text repeats it.
  const words = new Map([...new Set(rows)].map((row, number) => [row, number]));
  const numbers = rows.map((row) => words.get(row) ?? 0);
  const both = [...words.keys()].map(model.vectors);
  const added = both.map((x) => x.subarray(dimensions).map((value, at) => value + x[at]));
  /** @param {number[]} weights @param {Float32Array[]} vectors */
  const project = (weights, vectors = added, start = 0) => {
    const products = vectors.map((vector) => dot(weights, vector, start));
    return numbers.map((number) => products[number]);
  };

  const passes = model.banks.flatMap(({ narrow, filters }) => {
    const channels = narrow.map((weights) => project(weights));
    const hidden = Float32Array.from(rows.flatMap((_, at) => channels.map((each) => each[at])));
    const clues = { length: rows.length, reach, project, hidden };
    return filters.map((filter) => {
      const scores = [0, dimensions].map((start) =>
        filter.taps.map((tap) => project(tap.weight, both, start)),
      );
      return new FilterPass(filter, scores, tapOffsets(filter, clues, on));
    });
  });
  const logits = model.baseline.map(
    (bias, label) => bias + sum(passes.map((pass) => pass.activation * pass.filter.votes[label])),
  );
  return { passes, logits };
}
