// Pulling two words apart, to see whether a tap follows, as in tfvis/negation.py.

import { argmax, ascending, sum } from "./numbers.js";
import { pairOf } from "./pairs.js";
import { isSkip, Trace } from "./trace.js";

/** @import { Pair } from "./pairs.js" */

/** @typedef {ReturnType<typeof pullApart>} Pull */

const LEAST_SHARE = 0.03;
const MOST_FILLERS = 8;
const LONGEST_FILLER = 200; // characters

/** A skip capture, or else the main reasons' words, if they act together. @param {Trace} trace */
export function openingPair(trace) {
  const [first = [], second = []] = trace.shown.map((reason) => reason.tokens);
  const words = ascending(first.length > 1 ? first : [...first, ...second]);
  const captured = trace.reasons.find(isSkip)?.pair;
  const pair = captured ?? (words[1] ? pairOf(trace, [words[0], Math.max(...words)]) : null);
  return pair?.together ? pair : null;
}

/**
 * The text as typed, then with each filler after the first word, the smallest gap first; and the
 * filter that does most by reading both words. Throws a RangeError that says what is wrong.
 * @param {Trace} bare @param {Pair} pair @param {string[]} fillers
 */
export function pullApart(bare, pair, fillers) {
  const spaced = fillers.map((each) => each.trim().replace(/\s+/g, " "));
  const tidy = [...new Set(spaced)].filter(Boolean);
  if (tidy.length > MOST_FILLERS || tidy.some((each) => [...each].length > LONGEST_FILLER)) {
    throw new RangeError(`The limit is ${MOST_FILLERS} fillers of ${LONGEST_FILLER} characters.`);
  }
  const pulled = [{ trace: bare, pair }, ...tidy.map((each) => withFiller(bare, pair, each))];
  // The filter that reads both words; or else the one with the largest part, or the most active.
  /** @param {(pair: Pair, filter: number) => boolean} counts */
  const totals = (counts) =>
    pair.links.map((_, at) =>
      sum(pulled.map(({ pair }) => (counts(pair, at) ? pair.shares[at] : 0))),
    );
  const choice = [totals(readsBoth), totals(() => true)].find(sum);
  const filter = choice ? argmax(choice) : bare.mostActive;
  const rows = pulled.map((row) => {
    const [first, second] = row.pair.tokens;
    return { ...row, gap: second - first - 1, link: row.pair.links[filter] };
  });
  return { filter, rows: rows.sort((a, b) => a.gap - b.gap) };
}

/** Whether the filter has a part in the joint effect, by reading both words. @param {Pair} pair @param {number} filter */
function readsBoth({ links, shares }, filter) {
  return links[filter].readsBoth && shares[filter] >= LEAST_SHARE;
}

/** @param {Trace} bare @param {Pair} pair @param {string} filler */
function withFiller({ model, typed: { text, located }, on, answer }, { tokens }, filler) {
  const [first, second] = tokens.map((token) => located[token]);
  // Never inside a word such as "don't".
  const at = first.end + text.slice(first.end, second.start).split(/[\s,.;:!?]/)[0].length;
  const words = text[at] === "," ? filler.replace(/,$/, "") : filler;
  const inserted = (words.startsWith(",") ? "" : " ") + words + (at === second.start ? " " : "");
  const trace = new Trace(model, text.slice(0, at) + inserted + text.slice(at), on);
  const moved = [first.start, second.start + inserted.length].map((start) =>
    trace.typed.located.findLastIndex((token) => token.start === start),
  );
  if (moved.includes(-1)) {
    throw new RangeError(`With “${filler}”, the model no longer reads the two words.`);
  }
  return { trace, pair: pairOf(trace, moved, answer.side) };
}

/** Given the right answer, it also says where the model fails. @param {Pull} pull @param {string | null} leans */
export function summaryOf({ filter, rows }, leans) {
  const together = rows.filter(({ pair }) => pair.together).length;
  const reading = rows.filter(({ pair }) => readsBoth(pair, filter));
  const all = `of ${rows.length} rows`;
  let line = together
    ? `The words act together in ${together} ${all}, but not through a filter that reads both.`
    : "These words do not act together at any gap.";
  if (reading.length) {
    const follows = reading.filter(({ link, gap }) => link.moved && gap).length > 1;
    line =
      `Filter ${filter} reads both words in ${reading.length} ${all}, up to a gap of ` +
      `${reading.at(-1)?.gap}${follows ? ", with a tap that moves to follow" : ""}.`;
  }
  const right = rows[0].trace.answer.labels.indexOf(leans ?? "");
  if (right < 0) return line;
  const wrong = rows.filter(({ trace }) => trace.answer.label !== right).length;
  if (!wrong) return `${line} The answer is ${leans} in every row, as it should be.`;
  return `${line} The model fails in ${wrong} ${all}: it should say ${leans}.`;
}
