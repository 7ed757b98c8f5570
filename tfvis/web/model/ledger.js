// Firings become reasons, as in tfvis/explain/naming.py, ledger.py, captures.py and reasons.py.

import { sum } from "./numbers.js";
import { rules } from "./rules.js";

/** @import { FilterPass } from "./network.js" */
/** @import { TypedText } from "./typed.js" */

/**
 * @typedef {{filter: number, effect: number, words: number[]}} Firing a filter at its peak
 * @typedef {{tokens: number[], effect: number, firings: Firing[]}} Reason
 */

/**
 * A firing's best word, and up to two more that give enough of its score.
 * @param {FilterPass} pass @param {number} output @param {TypedText} typed
 */
export function namedWords(pass, output, typed) {
  const activation = pass.activations[output];
  if (activation === 0) return [];
  /** @type {Map<number, number>} */
  const credit = new Map();
  for (const { token, part } of pass.tapsAt(output).flatMap((tap) => tap.sides)) {
    if (typed.nameable[token]) credit.set(token, (credit.get(token) ?? 0) + part);
  }
  const highest = Math.max(...credit.values());
  const named = [...credit]
    .sort((a, b) => b[1] - a[1] || a[0] - b[0])
    .slice(0, rules.mostWords)
    .filter(([, amount], rank) => (rank ? amount >= rules.neededShare * activation : amount > 0))
    .filter(([, amount], rank) => rank < 2 || amount >= rules.thirdWordShare * highest);
  return typed.mergeVerbs(named.map(([token]) => token));
}

/**
 * Firings that name the same words make a group. A group joins a larger one of its own sign
 * whose words contain its own, or lie among them.
 * @param {Firing[]} firings
 */
export function findReasons(firings) {
  /** @type {Map<string, Reason>} */
  const groups = new Map();
  for (const firing of firings.filter(({ effect }) => effect !== 0)) {
    const group = groups.get(firing.words.join()) ?? {
      tokens: firing.words,
      effect: 0,
      firings: [],
    };
    group.effect += firing.effect;
    group.firings.push(firing);
    groups.set(firing.words.join(), group);
  }
  /** @type {Reason[][]} */
  const families = [];
  for (const group of largestFirst([...groups.values()])) {
    const family = families.find(
      ([head]) => head.effect * group.effect > 0 && nested(head.tokens, group.tokens),
    );
    if (family) family.push(group);
    else families.push([group]);
  }
  return largestFirst(families.map(joined));
}

/** The few that matter: those for the label, then those against it. @param {Reason[]} reasons */
export function shownReasons(reasons) {
  const worded = reasons.filter((reason) => reason.tokens.length);
  if (!worded.length) return [];
  const lead = worded.reduce((best, reason) => (reason.effect > best.effect ? reason : best));
  const smallest = Math.max(rules.smallEffect, rules.smallShare * Math.abs(worded[0].effect));
  const shown = [lead, ...worded.filter((reason) => reason !== lead)]
    .filter((reason) => Math.abs(reason.effect) >= smallest)
    .slice(0, rules.mostShown);
  return largestFirst(shown).sort((a, b) => Number(a.effect < 0) - Number(b.effect < 0));
}

/**
 * Whether a firing that pushes the reason's way makes a skip capture of two of its words.
 * @param {Reason} reason @param {FilterPass[]} passes @param {TypedText} typed
 */
export function isSkip(reason, passes, typed) {
  const words = typed.withVerbs(reason.tokens);
  if (words[words.length - 1] - words[0] < words.length) return false;
  return reason.firings.some(({ filter, effect }) => {
    const strong = passes[filter]
      .tapsAt(passes[filter].peak)
      .map((tap) => ({ ...tap, token: Math.round(tap.location) }))
      .filter((tap) => tap.share >= rules.strongShare && words.includes(tap.token));
    const moved = strong.filter(
      (tap) => tap.kind === "dynamic" && Math.abs(tap.offset) >= rules.leastMove,
    );
    const crosses = moved.some((one) =>
      strong.some(({ token }) => Math.abs(token - one.token) > 1),
    );
    return effect * reason.effect > 0 && crosses;
  });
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
  const { tokens } = family
    .filter((group, rank) => rank === 0 || group.effect / effect >= rules.wordingShare)
    .reduce((best, group) => (group.tokens.length > best.tokens.length ? group : best));
  return { tokens, effect, firings: family.flatMap((group) => group.firings) };
}

/** @template {{effect: number}} Row @param {Row[]} rows */
export function largestFirst(rows) {
  return [...rows].sort((a, b) => Math.abs(b.effect) - Math.abs(a.effect));
}
