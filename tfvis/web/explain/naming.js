// Which words a firing scored, as in tfvis/explain/naming.py.

import { ascending } from "../model/numbers.js";
import { rules } from "../model/rules.js";

/** @import { FilterPass } from "../model/network.js" */
/** @import { TypedText } from "../model/typed.js" */

/**
 * A firing's best word, and up to two more that give enough of its activation. `tokens` are in the
 * text's order, and `scores` have the best first. Two words are `apart` if something lies between.
 * @param {FilterPass} pass @param {number} output @param {TypedText} typed
 */
export function rankedWords(pass, output, typed) {
  const activation = pass.activations[output];
  const ranked = [...(activation > 0 ? creditByWord(pass, output, typed) : [])]
    .sort((a, b) => b[1] - a[1] || a[0] - b[0])
    .filter(([, score], rank) => (rank ? score >= rules.neededShare * activation : score > 0))
    .slice(0, 3);
  const places = ranked.map(([token]) => typed.numbers[token]);
  const scores = ranked.map(([, score]) => score);
  const inARow = Math.max(...places) - Math.min(...places) === 2;
  if (!(inARow && scores[2] >= rules.thirdWordShare * scores[0])) ranked.splice(2);
  return {
    tokens: ascending(ranked.map(([token]) => token)),
    best: ranked[0]?.[0],
    scores,
    apart: ranked.length === 2 && Math.abs(places[0] - places[1]) > 1,
  };
}

/**
 * A word like "can't" is two tokens, but one to its reader: its "n't" stands for both.
 * @param {FilterPass} pass @param {number} output @param {TypedText} typed
 */
function creditByWord(pass, output, typed) {
  /** @type {Map<number, number>} */
  const credit = new Map();
  for (const { token, part } of pass.tapsAt(output).flatMap((tap) => tap.sides)) {
    if (typed.nameable[token]) credit.set(token, (credit.get(token) ?? 0) + part);
  }
  for (const [token, part] of [...credit].filter(([token]) => typed.isVerb(token))) {
    credit.set(token + 1, Math.max(0, credit.get(token + 1) ?? 0) + Math.max(0, part));
    credit.delete(token);
  }
  return credit;
}
