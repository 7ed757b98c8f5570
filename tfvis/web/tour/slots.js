// Where each token stands across the stage, and the row of words with their vectors.

import { clamped, range, sum } from "../model/numbers.js";
import { shape } from "../view/elements.js";
import { clipped } from "../view/words.js";

/** @import { Scene } from "./scene.js" */

/** Pixels from the stage's top. */
export const ROWS = {
  vector: 30,
  wire: 78,
  tap: 128,
  filter: 168,
  under: 204,
  base: 296,
  end: 304,
};
const NARROWEST_SLOT = 42; // pixels, so that half a word is an easy drag for a finger
const MOST_STRETCH = 2;
const VECTOR_HALF_WIDTH = 8; // pixels
const ruler = document.createElement("canvas").getContext("2d");

/** Each token's slot is as wide as its word needs. A position between two lies between them. */
export class Slots {
  /** @param {Scene} scene @param {number} room pixels to fill */
  constructor({ typed, first, last }, room) {
    this.first = first;
    this.last = last;
    this.places = range(first, last + 1);
    this.words = this.places.map((token) => clipped(typed.words[token] ?? "", 16));
    this.fontSize = room < 500 ? 14 : 16;
    if (ruler) ruler.font = `600 ${this.fontSize}px system-ui, sans-serif`;
    const needed = this.words.map((word) =>
      Math.max(NARROWEST_SLOT, 8 + (ruler?.measureText(word).width ?? 0)),
    );
    const stretch = clamped(room / sum(needed), 1, MOST_STRETCH);
    this.widths = needed.map((width) => width * stretch);
    this.width = Math.floor(sum(this.widths));
    this.middles = this.widths.map((width, slot) => sum(this.widths.slice(0, slot)) + width / 2);
  }

  /** Pixels from the left. @param {number} position */
  x(position) {
    const { middles } = this;
    const slot = clamped(Math.floor(position - this.first), 0, middles.length - 2);
    return middles[slot] + (position - this.first - slot) * (middles[slot + 1] - middles[slot]);
  }

  /** The other way round. @param {number} x */
  position(x) {
    const { middles } = this;
    const passed = middles.findLastIndex((middle) => middle <= x);
    const slot = clamped(passed, 0, middles.length - 2);
    return this.first + slot + (x - middles[slot]) / (middles[slot + 1] - middles[slot]);
  }

  /** A token's word and vectors, as a rectangle. @param {number} token */
  box(token) {
    const width = this.widths[token - this.first] - 4;
    return { x: this.x(token) - width / 2, y: 1, width, height: ROWS.wire - 1, rx: 7 };
  }
}

/** The words, each over its two vectors. @param {Scene} scene @param {Slots} slots */
export function wordRow({ trace: { model, rows, known } }, slots) {
  return slots.places.flatMap((token, slot) => {
    const x = slots.x(token);
    if (!(token in rows)) {
      const zeros = shape("path", { class: "zeros", d: `M${x},${ROWS.vector}V${ROWS.wire - 4}` });
      return [shape("text", { class: "padding", x, y: 20 }, "pad"), zeros];
    }
    const vectors = model.vectors(rows[token]);
    const scale =
      VECTOR_HALF_WIDTH / (Math.max(...vectors.flatMap((v) => [...v]).map(Math.abs)) || 1);
    const pitch = (ROWS.wire - 4 - ROWS.vector) / model.dimensions;
    const bars = vectors.flatMap((vector, table) =>
      [...vector].map((value, at) => {
        const axis = x + (2 * table - 1) * (VECTOR_HALF_WIDTH + 1);
        return `M${axis.toFixed(1)},${(ROWS.vector + at * pitch).toFixed(2)}h${(value * scale).toFixed(1)}`;
      }),
    );
    return [
      shape("text", { class: known[token] ? "word" : "word unknown", x, y: 21 }, slots.words[slot]),
      shape("path", { class: "vector", d: bars.join(""), "stroke-width": Math.max(0.6, pitch) }),
    ];
  });
}
