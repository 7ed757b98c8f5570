// One text passed through the model, as in tfvis/explain/reading.py.

import { findReasons, largestFirst, namedWords, shownReasons } from "./ledger.js";
import { runNetwork } from "./network.js";
import { argmax, sum } from "./numbers.js";
import { rules } from "./rules.js";
import { locate } from "./tokens.js";
import { TypedText } from "./typed.js";

/** @import { Switches } from "./offsets.js" */
/** @import { Model } from "./unpack.js" */

export class Reading {
  /**
   * Throws a RangeError if the text is empty or too long.
   * @param {Model} model @param {string} text @param {Switches} on
   */
  constructor(model, text, on = { dynamic: true, static: true }) {
    const typed = new TypedText(text, locate(text, model.tokenizer));
    if (!typed.tokens.length) throw new RangeError("The text is empty.");
    const rows = typed.tokens.map((token) => model.rows.get(token) ?? rules.unknownRow);
    const { passes, logits } = runNetwork(model, rows, on);
    const label = argmax(logits);
    const rival = argmax(logits.map((logit, index) => (index === label ? -Infinity : logit)));
    const odds = logits.map((logit) => Math.exp(logit - logits[label]));
    const total = sum(odds);

    this.labels = model.labels;
    this.typed = typed;
    this.known = rows.map((row) => row !== rules.unknownRow);
    this.passes = passes;
    this.label = label;
    this.rival = rival;
    this.probabilities = odds.map((each) => each / total);
    this.margin = logits[label] - logits[rival];
    this.baseline = model.baseline[label] - model.baseline[rival];
    /** One for each filter, silent or not. */
    this.firings = passes.map((pass, filter) => ({
      filter,
      effect: pass.activation * (pass.filter.votes[label] - pass.filter.votes[rival]),
      words: namedWords(pass, pass.peak, typed),
    }));
    this.reasons = findReasons(this.firings);
    this.shown = shownReasons(this.reasons);
    this.mostActive = argmax(passes.map((pass) => pass.activation));
  }

  /** The class that an effect of this sign speaks for. @param {number} effect */
  favoured(effect) {
    return this.labels[effect >= 0 ? this.label : this.rival];
  }

  /** What `tfvis.explain` gives: the rows of Python's `trace.reasons()`, in its order. */
  explanation() {
    const rows = this.reasons.map(({ tokens, effect }) => ({ tokens, effect }));
    const chances = this.labels.map((label, index) => [label, this.probabilities[index]]);
    return {
      tokens: this.typed.tokens,
      probabilities: Object.fromEntries(chances),
      reasons: largestFirst([...rows, { tokens: [], effect: this.baseline }]),
    };
  }
}
