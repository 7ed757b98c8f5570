// One text's way through the model, as in tfvis/explain/trace.py.

import { logitsOf, runNetwork } from "../model/network.js";
import { argmax } from "../model/numbers.js";
import { rules } from "../model/rules.js";
import { TypedText } from "../model/typed.js";
import { Answer } from "./answer.js";
import { fewThatMatter, findReasons, isSkip, largestFirst } from "./ledger.js";
import { rankedWords } from "./naming.js";
import { neededPairs } from "./pairs.js";

/** @import { FilterPass } from "../model/network.js" */
/** @import { Switches } from "../model/offsets.js" */
/** @import { Model } from "../model/unpack.js" */
/** @import { Reason } from "./ledger.js" */

/**
 * @typedef {ReturnType<typeof rankedWords> & {filter: number, activation: number, weight: number,
 *   effect: number, towards: number}} Firing a filter at its peak
 */

export const ALL_OFFSETS = { dynamic: true, static: true };
export const STATIC_OFFSETS = { dynamic: false, static: true };
export const NO_OFFSETS = { dynamic: false, static: false };

export class Trace {
  /** @type {Reason[] | undefined} */
  #reasons;
  /** @type {Map<string, Trace>} */
  #switched = new Map();

  /**
   * Throws a RangeError if the text is empty or too long.
   * @param {Model} model @param {string | TypedText} text @param {Switches} on
   */
  constructor(model, text, on = ALL_OFFSETS) {
    const typed =
      typeof text === "string" ? new TypedText(text, model.tokenizer.locate(text)) : text;
    if (!typed.tokens.length) throw new RangeError("The text is empty.");
    this.model = model;
    this.on = on;
    this.typed = typed;
    this.rows = typed.readAs.map((word) => model.rows.get(word) ?? rules.unknownRow);
    this.known = this.rows.map((row) => row !== rules.unknownRow);
    const { passes, project } = runNetwork(model, this.rows, on);
    this.passes = passes;
    this.project = project;
    const answer = new Answer(model, logitsOf(model, passes));
    this.answer = answer;
    this.baseline = answer.contrasted(model.baseline);
    /** @type {Firing[]} one for each filter, silent or not */
    this.firings = passes.map((pass, filter) => {
      const { activation } = pass;
      const weight = answer.contrasted(pass.filter.votes);
      const effect = activation * weight;
      const towards = answer.favoured(effect, pass.filter.votes);
      return {
        filter,
        activation,
        weight,
        effect,
        towards,
        ...rankedWords(pass, pass.peak, typed),
      };
    });
    this.mostActive = argmax(passes.map((pass) => pass.activation));
  }

  /** Every reason, the largest first. @returns {Reason[]} */
  get reasons() {
    this.#reasons ??= findReasons(this.firings, neededPairs(this));
    return this.#reasons;
  }

  get shown() {
    return fewThatMatter(this.reasons, this.answer.band);
  }

  /** The same text with other offsets on. @param {Switches} on @returns {Trace} */
  with(on) {
    const key = [on.dynamic, on.static].join();
    if (key === [this.on.dynamic, this.on.static].join()) return this;
    const trace = this.#switched.get(key) ?? new Trace(this.model, this.typed, on);
    this.#switched.set(key, trace);
    return trace;
  }

  /** The answer if one filter had done otherwise. @param {number} filter @param {FilterPass} pass */
  answerWith(filter, pass) {
    return new Answer(this.model, logitsOf(this.model, this.passes.with(filter, pass)));
  }

  /**
   * The logits of the tokens from `start` up to `stop`.
   * @param {number[]} tokens those to read as unknown @param {number} start @param {number} stop
   */
  logitsWithUnknown(tokens, start, stop) {
    const rows = this.rows.map((row, token) => (tokens.includes(token) ? rules.unknownRow : row));
    return logitsOf(this.model, runNetwork(this.model, rows.slice(start, stop), this.on).passes);
  }

  /** What `tfvis.explain` gives: the rows of Python's `trace.reasons()`, in its order. */
  explanation() {
    const { typed, answer, baseline } = this;
    const { labels, chances } = answer;
    const rows = this.reasons.map((reason) => ({
      pattern: typed.spell(reason.tokens) || rules.wording.noWords,
      tokens: reason.tokens,
      effect: reason.effect,
      towards: labels[reason.firings[0].towards],
      skip: isSkip(reason),
      joint: reason.pair?.joint ?? null,
    }));
    rows.push({
      pattern: rules.wording.baseline,
      tokens: [],
      effect: baseline,
      towards: labels[answer.favoured(baseline)],
      skip: false,
      joint: null,
    });
    return {
      tokens: typed.tokens,
      probabilities: Object.fromEntries(labels.map((label, index) => [label, chances[index]])),
      reasons: largestFirst(rows),
      read_as: typed.readAs,
    };
  }
}
