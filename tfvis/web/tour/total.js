// From filters to the answer: the effects pile up on one scale, and softmax gives probabilities.

import { largestFirst } from "../explain/ledger.js";
import { rounded, sum } from "../model/numbers.js";
import { rules } from "../model/rules.js";
import { doubtOf, endsOf } from "../sentence/account.js";
import { element, tableOf, tableRow, withTerms } from "../view/elements.js";
import { answerOf, clipped, counted, percent, signed } from "../view/words.js";

/** @import { Trace } from "../explain/trace.js" */

const FILTERS_LISTED = 6;
const LABELS_LISTED = 8;

/** Each bar starts where the last one ended. A filter is a button whose value is its number. @param {Trace} trace */
export function effectTable({ firings, typed, answer, baseline }) {
  const { way, band, colours } = answer;
  const firing = largestFirst(firings.filter(({ effect }) => effect !== 0));
  const listed = firing.slice(0, FILTERS_LISTED);
  const terms = listed.map(({ filter, activation, weight, effect, tokens, towards }) => ({
    head: element(
      "button",
      { value: filter, title: "Follow this filter's taps" },
      `Filter ${filter} `,
      element("bdi", {}, clipped(typed.spell(tokens), 28) || "no word"),
    ),
    factors: `${activation.toFixed(2)} × ${signed(way * weight, 2)}`,
    length: rounded(way * effect, 2),
    towards,
  }));
  /** @param {string} name @param {number} length */
  const term = (name, length) => {
    const towards = answer.favoured(way * length);
    return { head: element("span", {}, name), factors: "", length: rounded(length, 2), towards };
  };
  const start = term(rules.wording.baseline, way * baseline);
  const others = firing.slice(FILTERS_LISTED).map(({ effect }) => way * effect);
  if (others.length) terms.push(term(counted(others.length, "smaller one"), sum(others)));
  terms.unshift(start);

  const ends = terms.map((_, place) => sum(terms.slice(0, place + 1).map((each) => each.length)));
  const total = ends[ends.length - 1];
  const scale = 1.05 * Math.max(rules.shortestScale, 1.5 * band, ...ends.map(Math.abs));
  /** @param {number} from @param {number} to @param {number} label */
  const track = (from, to, label) => {
    const left = 50 + (50 * Math.min(from, to)) / scale;
    const width = (50 * Math.abs(to - from)) / scale;
    const style = `left:${left}%;width:${width}%;background:${colours[label]}`;
    return element("span", { class: "track" }, element("i", { style }));
  };
  const rows = terms.map(({ head, factors, length, towards }, place) =>
    tableRow([head, factors, signed(length, 2), track(ends[place] - length, ends[place], towards)]),
  );
  const together = ["together", "", signed(total, 2), track(0, total, answer.label)];
  rows.push(tableRow(together, { class: "ruled total" }));
  const labels = endsOf(answer).map((text) => element("bdi", {}, text));
  const headings = [
    "Source",
    "activation × weight",
    "effect",
    element("span", { class: "ends" }, ...labels),
  ];
  const silent = firings.length - firing.length;
  return [
    tableOf(headings, rows, {
      id: "effects",
      class: "figures",
      style: `--band:${(50 * band) / scale}%`,
    }),
    element("p", { class: "quiet" }, `${counted(silent, "filter")} did not fire, and add nothing.`),
  ];
}

/** @param {Trace} trace */
export function chancesPanel(trace) {
  const { answer, model } = trace;
  const { labels, logits, chances, colours } = answer;
  const least = chances.toSorted((a, b) => b - a)[LABELS_LISTED - 1] ?? 0;
  const rows = labels.flatMap((name, label) => {
    if (chances[label] < least) return [];
    const style = `--class:${colours[label]};--share:${percent(chances[label])}`;
    const chance = element("span", { class: "chance", style }, percent(chances[label], 1));
    return tableRow([element("bdi", {}, clipped(name, 18)), signed(logits[label], 2), chance]);
  });
  const meaning = model.hasBand
    ? "Half of the sum goes to each end's **logit**, with opposite signs. Neutral's logit is one " +
      "learned number, so it wins while the sum stays in the grey band."
    : `The sum is how far one label's **logit** stands above the ${labels.length > 2 ? "others' mean" : "other's"}.`;
  return [
    element("h3", {}, "From the sum to the answer"),
    element("p", {}, ...withTerms(`${meaning} **Softmax** turns the logits into probabilities.`)),
    tableOf(["Label", "logit", "probability"], rows, { class: "figures" }),
    element(
      "p",
      { class: "verdict", style: `border-color:${colours[answer.label]}` },
      answerOf(answer),
    ),
    element("p", {}, doubtOf(trace)),
  ];
}
