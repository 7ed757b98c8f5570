// The tour's arithmetic: the figures under the stage, the panel beside it, and the last sum.

import { sum } from "../model/numbers.js";
import { largestFirst } from "../model/trace.js";
import { doubtOf, drawBars } from "../views/account.js";
import {
  answerOf,
  blendOf,
  clipped,
  counted,
  element,
  percent,
  quoted,
  shape,
  signed,
  withTerms,
  wordAt,
} from "../views/elements.js";
import { outlookOf, rampOf } from "./plots.js";

/** @import { Trace } from "../model/trace.js" */
/** @import { Scene } from "./scene.js" */
/** @import { Part } from "../views/elements.js" */

const TABLES = ["fixed", "tuned"];
const FILTERS_LISTED = 6;
const LABELS_LISTED = 8;

/** A chain of figures that follow a drag at once, each from the last. @param {Scene} scene */
export function readoutOf(scene) {
  const { step, typed, trace, tap, taps, location, activation, pass, answer, drag } = scene;
  /** @param {string} id @param {string} name @param {string} value */
  const tile = (id, name, value) => {
    const parts = [element("small", {}, name), " ", element("b", {}, element("bdi", {}, value))];
    const style = id === "answer" ? `--class:${answer.colours[answer.label]}` : null;
    return element("p", { id: `readout-${id}`, style }, ...parts);
  };
  const score = step.learns ? rampOf(scene).score : taps[tap].score;
  const scored = tile("score", "its score", signed(score, 2));
  const reads = tile("reads", `Tap ${tap} reads`, blendOf(location, typed.words, 14));
  if (step.isOneTap && !step.learns) return [reads, scored];
  let state = step.dilates ? ", with this filter dilated" : "";
  if (!step.offsets.dynamic)
    state ||= `, with ${step.offsets.static ? "only static" : "no"} offsets`;
  if (drag && !step.learns) state = `; it was ${answerOf(trace.answer, 0)}`;
  const said = tile("answer", `answer${state}`, answerOf(answer));
  if (step.learns) return [tile("outlook", `Tap ${tap}`, outlookOf(scene)), scored, said];
  const here = tile("here", "activation here", activation.toFixed(2));
  const highest = tile("peak", "highest", pass.activation.toFixed(2));
  return [...(step.drags ? [reads, scored] : []), here, highest, said];
}

/** The word's vectors, the tap's weights and their products, as bars. @param {Scene} scene */
export function productPanel({ trace, typed, own, tap, location, byTable }) {
  const { weight } = own.filter.taps[tap];
  const word = quoted(typed.words[location], 16);
  const vectors = trace.model.vectors(trace.rows[location]).map((vector) => [...vector]);
  const products = vectors.map((vector) => vector.map((value, at) => value * weight[at]));
  /** @param {string} title @param {number[]} values @param {number[]} scale */
  const strip = (title, values, scale, look = "ink") => {
    const highest = Math.max(...scale.map(Math.abs)) || 1;
    const d = values.map((value, at) => `M${at + 0.5},0v${(-value / highest).toFixed(3)}`).join("");
    const frame = { viewBox: `0 -1 ${values.length} 2`, preserveAspectRatio: "none" };
    const bars = shape("svg", { class: "drawn", ...frame }, shape("path", { class: look, d }));
    return element("div", {}, ...withTerms(title), bars);
  };
  const prose =
    "This network looks each word up in two **word tables**. One stayed fixed in training, and " +
    "one was tuned. A tap scores both. Each bar is one number.";
  return [
    element("h3", {}, `Tap ${tap} reads ${word}`),
    element("p", {}, ...withTerms(prose)),
    strip("The tap's weights", weight, weight),
    ...TABLES.flatMap((name, table) => {
      const total = `× the weights, which adds up to **${signed(byTable[table][tap], 2)}**`;
      return [
        strip(`The word in the ${name} table`, vectors[table], vectors.flat()),
        strip(total, products[table], products.flat(), "wire"),
      ];
    }),
  ];
}

/** Eq. 4 and 10, a row a tap. @param {Scene} scene */
export function sumPanel({ step, typed, filter, taps, tap: chosen, byTable, pass, activation }) {
  /** @param {number[]} numbers */
  const figures = (numbers) => numbers.map((number) => signed(number, 2));
  const rows = taps.map(({ tap, location, score }) => {
    const isBlend = Math.abs(location - Math.round(location)) >= 0.005;
    const reads = (isBlend ? "≈ " : "") + wordAt(typed.words, Math.round(location), 11);
    const head = element("span", {}, `${tap} `, element("bdi", {}, reads));
    const own = figures([...byTable.map((scores) => scores[tap]), score]);
    return tableRow([head, ...own], step.drags && tap === chosen ? "chosen" : null);
  });
  const { bias } = pass.filter;
  const totals = byTable.map((scores) => sum(scores) + bias);
  rows.push(
    tableRow(["bias", ...figures([bias, bias]), ""]),
    tableRow(["sum", ...figures(totals), ""], "total"),
    tableRow(["0 if below 0", ...totals.map((each) => Math.max(0, each).toFixed(2)), ""]),
    tableRow(["activation", "", "", activation.toFixed(2)], "total"),
  );
  const prose =
    "Each **word table** gets a sum of its own. What is left of the two makes the activation. " +
    "All figures are rounded.";
  return [
    element("h3", {}, `Filter ${filter} here: Eq. 4 and 10`),
    tableOf(["Tap", ...TABLES, "both"], rows),
    element("p", {}, ...withTerms(prose)),
  ];
}

/** A filter is a button whose value is its number. @param {Trace} trace */
export function drawEffects(trace) {
  const firing = largestFirst(trace.firings.filter(({ effect }) => effect !== 0));
  const terms = firing.slice(0, FILTERS_LISTED).map((each) => {
    const words = clipped(trace.typed.spell(each.tokens), 28) || "no word";
    const factors = `${each.activation.toFixed(2)} × ${signed(trace.answer.way * each.weight, 2)}`;
    return { ...each, name: `Filter ${each.filter}, ${words}: ${factors}`, value: each.filter };
  });
  const heading = `Activation × weight, for the ${counted(firing.length, "filter")} that fired.`;
  drawBars("effects", `${heading} Click one to follow its taps.`, trace, terms);
}

/** @param {Trace} trace */
export function chancesPanel(trace) {
  const { labels, logits, chances, label: answered } = trace.answer;
  const least = chances.toSorted((a, b) => b - a)[LABELS_LISTED - 1] ?? 0;
  const rows = labels.flatMap((name, label) => {
    const cells = [clipped(name, 18), signed(logits[label], 2), percent(chances[label], 1)];
    return chances[label] < least ? [] : tableRow(cells, label === answered ? "chosen" : null);
  });
  const meaning = trace.model.hasBand
    ? "Half of the sum goes to each end's **logit**, with opposite signs. Neutral's logit is one " +
      "learned number, so it wins while the sum stays in the grey band."
    : `The sum is how far one label's **logit** stands above the ${labels.length > 2 ? "others' mean" : "other's"}.`;
  return [
    element("h3", {}, `From the sum to the answer: ${answerOf(trace.answer)}`),
    element("p", {}, ...withTerms(`${meaning} **Softmax** turns the logits into probabilities.`)),
    tableOf(["Label", "logit", "probability"], rows),
    element("p", {}, doubtOf(trace)),
  ];
}

/** The first cell heads the row. @param {Part[]} cells @param {string | null} look */
function tableRow([head, ...cells], look = null) {
  const others = cells.map((cell) => element("td", {}, cell));
  return element("tr", { class: look }, element("th", { scope: "row" }, head), ...others);
}

/** @param {Part[]} headings @param {HTMLElement[]} rows */
function tableOf(headings, rows) {
  const heads = headings.map((heading) => element("th", { scope: "col" }, heading));
  const head = element("thead", {}, element("tr", {}, ...heads));
  return element("table", { class: "figures" }, head, element("tbody", {}, ...rows));
}
