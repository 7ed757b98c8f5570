// What a set of logits says, and what the effects add up to, as in tfvis/explain/trace.py.

import { argmax, softmax, sum } from "../model/numbers.js";

/** @import { Model } from "../model/unpack.js" */

const NEUTRAL = 1; // of three labels on one scale

/** Labels are their numbers here. */
export class Answer {
  /** @param {Model} model @param {number[]} logits */
  constructor({ labels, colours, hasBand }, logits) {
    this.labels = labels;
    this.colours = colours;
    this.logits = logits;
    this.chances = softmax(logits);
    this.label = argmax(logits);
    this.isNeutral = hasBand && this.label === NEUTRAL;
    /** The class that effects count towards: the label, or if that is neutral, the stronger end. */
    this.side = this.isNeutral ? 2 * Number(logits[2] >= logits[0]) : this.label;
    /** The class that they count against, or null for the mean of the others. */
    this.rival = hasBand || labels.length === 2 ? labels.length - 1 - this.side : null;
    this.contrast = labels.map((_, label) => {
      if (label === this.side) return 1;
      return this.rival === null ? -1 / (labels.length - 1) : -Number(label === this.rival);
    });
    this.margin = this.contrasted(logits);
    /** The answer is neutral while the margin is within ± this. */
    this.band = hasBand ? Math.max(0, 2 * logits[NEUTRAL]) : 0;
    const [side, rival] = [labels[this.side], labels[this.rival ?? -1]];
    const isFirstOfTwo = labels.length === 2 && this.side === 0 && rival !== "negative";
    /** The sign that is printed on an effect towards the side, as in tfvis/charts/markup.py. */
    this.way = isFirstOfTwo || (side === "negative" && rival === "positive") ? -1 : 1;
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
