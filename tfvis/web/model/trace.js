// One text's way through the model, and its reasons, as in tfvis/explain/.

import { Answer, logitsOf, runNetwork } from "./network.js";
import { argmax, ascending, largest, sum } from "./numbers.js";
import { jointOf, pairOf } from "./pairs.js";
import { TypedText } from "./tokens.js";

/** @import { FilterPass, Switches } from "./network.js" */
/** @import { Pair } from "./pairs.js" */
/** @import { Model } from "./unpack.js" */

/**
 * @typedef {ReturnType<typeof rankedWords> & {filter: number, activation: number, weight: number,
 *   effect: number, towards: number}} Firing a filter at its peak
 */

const UNKNOWN = 1; // its row in the vocabulary
export const ALL_OFFSETS = { dynamic: true, static: true };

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
    this.rows = typed.readAs.map((word) => model.rows.get(word) ?? UNKNOWN);
    this.known = this.rows.map((row) => row !== UNKNOWN);
    const passes = runNetwork(model, this.rows, on);
    this.passes = passes;
    const answer = new Answer(model, logitsOf(model, passes));
    this.answer = answer;
    this.baseline = answer.contrasted(model.baseline);
    /** @type {Firing[]} one for each filter, silent or not */
    this.firings = passes.map((pass, filter) => {
      const { activation } = pass;
      const weight = answer.contrasted(pass.filter.votes);
      const effect = activation * weight;
      const towards = answer.favoured(effect, pass.filter.votes);
      const words = rankedWords(pass, pass.peak, typed);
      return { filter, activation, weight, effect, towards, ...words };
    });
    this.mostActive = argmax(passes.map((pass) => pass.activation));
  }

  /** Every reason, the largest first. @returns {Reason[]} */
  get reasons() {
    this.#reasons ??= findReasons(this.firings, (tokens) => pairOf(this, tokens));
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

  /** Every filter's pass, if these tokens were unknown words. @param {number[]} tokens */
  without(tokens) {
    const rows = this.rows.map((row, token) => (tokens.includes(token) ? UNKNOWN : row));
    return runNetwork(this.model, rows, this.on);
  }
}

/**
 * @typedef {object} Reason
 * @property {number[]} tokens
 * @property {number} effect
 * @property {Firing[]} firings those that push its own way come first, the strongest first
 * @property {Pair} [pair] if its words stand apart: the test that showed it to need both
 */

const NEEDED_SHARE = 1 / 3;
const THIRD_WORD_SHARE = 0.5;
const WORDING_SHARE = 0.3;
const JOINT_SHARE = 1 / 3;
const LIKELY_JOINT_EFFECT = 0.75;
const MOST_TESTED = 4;
const MOST_SHOWN = 4;
const SMALL_EFFECT = 0.15;
const SMALL_SHARE = 0.1;
const BAND_SHARE = 0.25;

/**
 * A firing's best word, and up to two more that give enough of its activation. `tokens` are in the
 * text's order, and `scores` have the best first. Two words are `apart` if something lies between.
 * @param {FilterPass} pass @param {number} output @param {TypedText} typed
 */
export function rankedWords(pass, output, typed) {
  const activation = pass.activations[output];
  const ranked = [...(activation > 0 ? creditByWord(pass, output, typed) : [])]
    .sort((a, b) => b[1] - a[1] || a[0] - b[0])
    .filter(([, score], rank) => (rank ? score >= NEEDED_SHARE * activation : score > 0))
    .slice(0, 3);
  const places = ranked.map(([token]) => typed.numbers[token]);
  const scores = ranked.map(([, score]) => score);
  const inARow = Math.max(...places) - Math.min(...places) === 2;
  if (!(inARow && scores[2] >= THIRD_WORD_SHARE * scores[0])) ranked.splice(2);
  return {
    tokens: ascending(ranked.map(([token]) => token)),
    best: ranked[0]?.[0],
    scores,
    apart: ranked.length === 2 && Math.abs(places[0] - places[1]) > 1,
  };
}

/** What each token gave to a firing. @param {FilterPass} pass @param {number} output */
export function creditByToken(pass, output) {
  /** @type {Map<number, number>} */
  const credit = new Map();
  for (const { token, part } of pass.tapsAt(output).flatMap((tap) => tap.sides)) {
    credit.set(token, (credit.get(token) ?? 0) + part);
  }
  return credit;
}

/**
 * A word like "can't" is two tokens, but one to its reader: its "n't" stands for both.
 * @param {FilterPass} pass @param {number} output @param {TypedText} typed
 */
function creditByWord(pass, output, typed) {
  const credit = new Map([...creditByToken(pass, output)].filter(([at]) => typed.nameable[at]));
  for (const [token, part] of [...credit].filter(([token]) => typed.isVerb(token))) {
    credit.set(token + 1, Math.max(0, credit.get(token + 1) ?? 0) + Math.max(0, part));
    credit.delete(token);
  }
  return credit;
}

/**
 * A firing that read two words across a gap keeps both only if the answer needs both. A group of
 * firings joins a larger one of its own sign whose words contain its own, or lie among them.
 * @param {Firing[]} firings @param {(tokens: number[]) => Pair} test
 */
function findReasons(firings, test) {
  const pairs = neededPairs(firings, test);
  const named = firings
    .filter(({ effect }) => effect !== 0)
    .map((each) =>
      each.apart && !pairs.has(each.tokens.join()) ? { ...each, tokens: [each.best] } : each,
    );
  const groups = [...Map.groupBy(named, (firing) => firing.tokens.join())].map(([words, own]) => ({
    tokens: own[0].tokens,
    effect: sum(own.map((firing) => firing.effect)),
    firings: own,
    pair: pairs.get(words),
  }));
  /** @type {Reason[][]} */
  const families = [];
  for (const group of largestFirst(groups)) {
    const family = families.find(
      ([head]) => head.effect * group.effect > 0 && nested(head.tokens, group.tokens),
    );
    if (family) family.push(group);
    else families.push([group]);
  }
  return largestFirst(families.map(joined));
}

/** By their tokens, joined. @param {Firing[]} firings @param {(tokens: number[]) => Pair} test */
function neededPairs(firings, test) {
  const reaching = firings.filter((firing) => firing.apart && firing.effect !== 0);
  const likely = [...Map.groupBy(reaching, (firing) => firing.tokens.join()).values()]
    .map((own) => ({ own, size: Math.abs(sum(own.map(stillJointEffect))) }))
    .filter(({ size }) => size >= LIKELY_JOINT_EFFECT)
    .sort((a, b) => b.size - a.size);
  /** @type {Map<string, Pair>} */
  const pairs = new Map();
  for (const { own } of likely.slice(0, MOST_TESTED)) {
    const [pair, effect] = [test(own[0].tokens), sum(own.map((firing) => firing.effect))];
    const isNeeded = pair.joint * Math.sign(effect) >= JOINT_SHARE * Math.abs(effect);
    if (pair.together && isNeeded) pairs.set(pair.tokens.join(), pair);
  }
  return pairs;
}

/** A firing's joint effect, if every tap were held still. @param {Firing} firing */
function stillJointEffect({ effect, activation, scores: [one, other] }) {
  const four = [0, other, one, one + other].map((lost) => Math.max(0, activation - lost));
  return (effect * jointOf(four)) / activation;
}

/**
 * The few that matter: those for the side, then those against it.
 * @param {Reason[]} reasons @param {number} band
 */
function fewThatMatter(reasons, band) {
  const worded = reasons.filter((reason) => reason.tokens.length);
  if (!worded.length) return [];
  const lead = largest(worded, (reason) => reason.effect);
  const smallest = Math.max(
    SMALL_EFFECT,
    SMALL_SHARE * Math.abs(worded[0].effect),
    BAND_SHARE * band,
  );
  const shown = [lead, ...worded.filter((reason) => reason !== lead)]
    .filter((reason) => Math.abs(reason.effect) >= smallest)
    .slice(0, MOST_SHOWN);
  return largestFirst(shown).sort((a, b) => Number(a.effect < 0) - Number(b.effect < 0));
}

/** @param {Reason} reason */
export function isSkip(reason) {
  return Boolean(reason.pair?.skip);
}

/** The strongest; for a skip capture, the strongest that read both words. @param {Reason} reason */
export function leadFiring(reason) {
  const whole = reason.firings.find((firing) => firing.tokens.join() === reason.tokens.join());
  return (isSkip(reason) && whole) || reason.firings[0];
}

/** @template {{effect: number}} Row @param {Row[]} rows */
export function largestFirst(rows) {
  return [...rows].sort((a, b) => Math.abs(b.effect) - Math.abs(a.effect));
}

/** @param {number[]} one @param {number[]} other */
function nested(one, other) {
  const shared = one.filter((token) => other.includes(token)).length;
  return shared > 0 && shared === Math.min(one.length, other.length);
}

/**
 * It takes its largest group's words, unless a longer wording brings enough of the effect.
 * @param {Reason[]} family @returns {Reason}
 */
function joined(family) {
  const effect = sum(family.map((group) => group.effect));
  const weighty = family.filter((own, rank) => !rank || own.effect / effect >= WORDING_SHARE);
  const { tokens, pair } = largest(weighty, (group) => group.tokens.length);
  const firings = family.flatMap((group) => group.firings);
  firings.sort((a, b) => (effect > 0 ? b.effect - a.effect : a.effect - b.effect));
  return { tokens, effect, firings, pair };
}
