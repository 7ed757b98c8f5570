// Whether two words act together, and through which filters, as in tfvis/explain/pairs.py.

import { Answer, logitsOf } from "./network.js";
import { argmax, ascending, largest, sum } from "./numbers.js";

/** @import { FilterPass } from "./network.js" */
/** @import { TypedText } from "./tokens.js" */
/** @import { Trace } from "./trace.js" */

/** @typedef {ReturnType<typeof pairOf>} Pair */

export const LEAST_MOVE = 0.5; // positions
const REAL_JOINT_EFFECT = 0.5; // log-odds, for two words to act together
const LEAST_PART = 0.001;
const LOCAL_SHARE = 0.5;
const READERS_SHARE = 0.1;

/** f(both) − f(first alone) − f(second alone) + f(neither) @param {number[]} four */
export function jointOf([both, first, second, neither]) {
  return both - first - second + neither;
}

/** @param {Trace} trace @param {number[]} words two tokens @param {number} side a label */
export function pairOf(trace, words, side = trace.answer.side) {
  const tokens = ascending(words);
  const [first, second] = tokens;
  const answer = new Answer(trace.model, trace.answer.logits, side);
  const runs = [trace.passes, ...[[second], [first], tokens].map((each) => trace.without(each))];
  const links = trace.passes.map((pass, filter) => {
    const passes = runs.map((run) => run[filter]);
    return { filter, ...linkOf(passes, answer.contrasted(pass.filter.votes), tokens) };
  });
  const margins = runs.map((run) => answer.contrasted(logitsOf(trace.model, run)));
  const joint = jointOf(margins);
  // Two words of praise compete for the same filters, so one can lose all that it would do alone.
  const alone = [1, 2].map((run) => -Math.sign(joint) * (margins[run] - margins[3]));
  const together = Math.abs(joint) >= REAL_JOINT_EFFECT + Math.max(0, Math.min(...alone));
  const shares = links.map(({ part }) => (together ? Math.max(0, part / joint) : 0));
  const hasGap = trace.typed.numbers[second] - trace.typed.numbers[first] > 1;
  const reading = shares.map((share, at) => (links[at].readsBoth ? share : 0));
  const crossing = reading.map((share, at) => (links[at].moved && hasGap ? share : 0));
  const [linked, skip] = [reading, crossing].map((each) => sum(each) >= READERS_SHARE);
  const best = together ? links[argmax(skip ? crossing : linked ? reading : shares)] : null;
  const towards = answer.labels[answer.favoured(joint)];
  return { tokens, joint, towards, links, shares, together, linked, skip, best };
}

/**
 * One filter's part of the joint effect, and whether it reads both words to bring it.
 * @param {FilterPass[]} passes in `jointOf`'s order @param {number} weight @param {number[]} tokens
 */
function linkOf(passes, weight, tokens) {
  const [whole] = passes;
  const part = weight * jointOf(passes.map((pass) => pass.activation));
  // Two words that only compete for a filter's maximum have no joint effect at any one position.
  const peaks = ascending(passes.flatMap((pass) => (pass.activation > 0 ? pass.peak : [])));
  const local = peaks.map(
    (at) => Math.sign(part) * weight * jointOf(passes.map((pass) => pass.activations[at])),
  );
  const isLocal =
    Math.abs(part) >= LEAST_PART && Math.max(...local) >= LOCAL_SHARE * Math.abs(part);
  const output = isLocal ? peaks[argmax(local)] : whole.peak;
  const taps = whole.tapsAt(output);
  const readers = tokens.flatMap((token) => {
    const near = taps.filter(({ location }) => Math.abs(location - token) <= 0.5);
    return (
      largest(near, ({ tap }) => Math.abs(sum(whole.scores.map((each) => each[tap][token])))) ?? []
    );
  });
  const moved = readers.some((tap) => tap.kind === "dynamic" && Math.abs(tap.offset) >= LEAST_MOVE);
  return { part, readsBoth: isLocal && readers.length === 2, moved, output };
}

/** @param {Pair} pair @param {TypedText} typed */
export function verdictOn({ tokens, joint, towards, linked, skip, best }, typed) {
  const isOneWord = typed.numbers[tokens[0]] === typed.numbers[tokens[1]];
  const words = tokens.map((token) => (isOneWord ? typed.words[token] : typed.spell([token])));
  const [both, size] = [`“${words[0]}” and “${words[1]}”`, Math.abs(joint)];
  if (size < REAL_JOINT_EFFECT) {
    const shown = Math.min(size, REAL_JOINT_EFFECT - 0.01).toFixed(2);
    return `${both} do not act together: their joint effect is only ${shown}.`;
  }
  if (!best) {
    const why = "they push the same way and compete for the same filters";
    return `${both} do not act together: ${why}, so the two bring ${size.toFixed(1)} less than their sum.`;
  }
  const acting = `${both} act together, by ${size.toFixed(1)} towards ${towards}`;
  if (!linked) {
    const how = "One draws filters away from the other";
    return `${acting}, but little of that comes from a filter that reads both. ${how}.`;
  }
  const reading = `Filter ${best.filter} reads both and brings ${Math.abs(best.part).toFixed(1)}`;
  const how = skip ? ", with a tap that moved across the gap: a skip capture" : "";
  return `${acting}. ${reading}${how}.`;
}
