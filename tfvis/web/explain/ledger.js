// Firings that name the same words make one reason, as in tfvis/explain/ledger.py and account.py.

import { largest, sum } from "../model/numbers.js";
import { rules } from "../model/rules.js";

/** @import { Pair } from "./pairs.js" */
/** @import { Firing } from "./trace.js" */

/**
 * @typedef {object} Reason
 * @property {number[]} tokens
 * @property {number} effect
 * @property {Firing[]} firings those that push its own way come first, the strongest first
 * @property {Pair} [pair] if its words stand apart: the test that showed it to need both
 */

/**
 * A firing that read two words across a gap keeps both only if the answer needs both. A group of
 * firings joins a larger one of its own sign whose words contain its own, or lie among them.
 * @param {Firing[]} firings @param {Map<string, Pair>} pairs
 */
export function findReasons(firings, pairs) {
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

/**
 * The few that matter: those for the side, then those against it.
 * @param {Reason[]} reasons @param {number} band
 */
export function fewThatMatter(reasons, band) {
  const worded = reasons.filter((reason) => reason.tokens.length);
  if (!worded.length) return [];
  const lead = largest(worded, (reason) => reason.effect);
  const smallest = Math.max(
    rules.smallEffect,
    rules.smallShare * Math.abs(worded[0].effect),
    rules.bandShare * band,
  );
  const shown = [lead, ...worded.filter((reason) => reason !== lead)]
    .filter((reason) => Math.abs(reason.effect) >= smallest)
    .slice(0, rules.mostShown);
  return largestFirst(shown).sort((a, b) => Number(a.effect < 0) - Number(b.effect < 0));
}

/** A skip capture needs both of its words, and a tap moved to reach one. @param {Reason} reason */
export function isSkip(reason) {
  return Boolean(reason.pair?.moved);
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
  const weighty = family.filter((own, rank) => !rank || own.effect / effect >= rules.wordingShare);
  const { tokens, pair } = largest(weighty, (group) => group.tokens.length);
  const firings = family.flatMap((group) => group.firings);
  firings.sort((a, b) => (effect > 0 ? b.effect - a.effect : a.effect - b.effect));
  return { tokens, effect, firings, pair };
}
