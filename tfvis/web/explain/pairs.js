// Whether a filter that read two words across a gap needs both, as in tfvis/explain/pairs.py.

import { sum } from "../model/numbers.js";
import { rules } from "../model/rules.js";

/** @import { Firing, Trace } from "./trace.js" */

/**
 * @typedef {object} Pair two words with a gap between, which the answer needs together
 * @property {number[]} tokens
 * @property {boolean} moved a dynamic tap crossed the gap
 * @property {number[][]} logits with both words, the first alone, the second alone and neither
 * @property {number} joint
 */

/** By their tokens, joined. @param {Trace} trace @returns {Map<string, Pair>} */
export function neededPairs(trace) {
  const reaching = trace.firings.filter((firing) => firing.apart && firing.effect !== 0);
  const likely = [...Map.groupBy(reaching, (firing) => firing.tokens.join()).values()]
    .map((firings) => ({ firings, size: Math.abs(sum(firings.map(ownJointEffect))) }))
    .filter(({ size }) => size >= rules.likelyJointEffect)
    .sort((a, b) => b.size - a.size)
    .slice(0, rules.mostTested);
  const pairs = new Map();
  for (const { firings } of likely) {
    const { tokens } = firings[0];
    const effect = sum(firings.map((firing) => firing.effect));
    const logits = fourLogits(trace, tokens);
    const [both, first, second, neither] = logits.map((each) => trace.answer.contrasted(each));
    const joint = both - first - second + neither;
    const needed = Math.max(rules.realJointEffect, rules.jointShare * Math.abs(effect));
    if (Math.sign(effect) * joint < needed) continue;
    const moved = reaching.some((each) => each.effect * effect > 0 && crosses(trace, each, tokens));
    pairs.set(tokens.join(), { tokens, moved, logits, joint });
  }
  return pairs;
}

/**
 * Of a long text, only an excerpt is read again, and the whole answer moves as the excerpt's does.
 * @param {Trace} trace @param {number[]} tokens
 */
function fourLogits(trace, [first, second]) {
  const { logits } = trace.answer;
  const size = rules.pairExcerpt;
  const isLong = trace.rows.length > size;
  const start = isLong ? Math.max(0, Math.floor((first + second - size) / 2)) : 0;
  /** @param {number[]} hidden */
  const without = (hidden) => trace.logitsWithUnknown(hidden, start, start + size);
  const unedited = isLong ? without([]) : logits;
  const edited = [[second], [first], [first, second]].map(without);
  return [unedited, ...edited].map((own) =>
    own.map((each, at) => logits[at] + each - unedited[at]),
  );
}

/** A firing's joint effect, if a word's absence only took its score away. @param {Firing} firing */
function ownJointEffect({ effect, activation: both, scores: [one, other] }) {
  const [first, second, neither] = [other, one, one + other].map((by) => Math.max(0, both - by));
  return (effect * (both - first - second + neither)) / both;
}

/**
 * Whether it has a strong tap on each word, and one of them moved there, as in captures.py.
 * @param {Trace} trace @param {Firing} firing @param {number[]} tokens
 */
function crosses({ passes, typed }, { filter }, tokens) {
  const strong = passes[filter]
    .tapsAt(passes[filter].peak)
    .filter((tap) => tap.share >= rules.strongShare)
    .map(({ kind, offset, location }) => ({
      token: Math.round(location),
      moved: kind === "dynamic" && Math.abs(offset) >= rules.leastMove,
    }));
  const [first, second] = tokens.map((token) =>
    strong.filter((tap) => typed.numbers[tap.token] === typed.numbers[token]),
  );
  return first.some((one) =>
    second.some((other) => (one.moved || other.moved) && other.token - one.token > 1),
  );
}
