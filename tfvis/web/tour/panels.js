// The arithmetic beside the stage: a tap's dot product, and a filter's sum.

import { sum } from "../model/numbers.js";
import { element, shape, tableOf, tableRow, withTerms } from "../view/elements.js";
import { quoted, signed, wordAt } from "../view/words.js";

/** @import { Scene } from "./scene.js" */

const TABLES = ["fixed", "tuned"];

/** The word's vectors, the tap's weights and their products, as bars. @param {Scene} scene */
export function productPanel({ trace, typed, own, tap, location, sums }) {
  const { weight } = own.filter.taps[tap];
  const word = quoted(typed.words[location], 16);
  const vectors = trace.model.vectors(trace.rows[location]).map((vector) => [...vector]);
  const products = vectors.map((vector) => vector.map((value, at) => value * weight[at]));
  /** @param {string} title @param {number[]} values @param {number[]} scale @param {string} total */
  const strip = (title, values, scale, total = "") => {
    const highest = Math.max(...scale.map(Math.abs)) || 1;
    const d = values.map((value, at) => `M${at + 0.5},0v${(-value / highest).toFixed(3)}`).join("");
    const viewBox = `0 -1 ${values.length} 2`;
    return element(
      "div",
      { class: total ? "strip product" : "strip" },
      element("p", {}, element("span", {}, title), element("b", {}, total)),
      shape(
        "svg",
        { viewBox, preserveAspectRatio: "none", "aria-hidden": true },
        shape("path", { d }),
      ),
    );
  };
  const prose =
    "This network looks each word up in two **word tables**. One stayed fixed in training, and " +
    "one was tuned. A tap scores both. Each bar is one number.";
  return [
    element("h3", {}, `Tap ${tap} reads ${word}`),
    element("p", {}, ...withTerms(prose)),
    strip("The tap's weights", weight, weight),
    ...TABLES.flatMap((name, table) => {
      const total = `adds up to ${signed(sums.tables[table].scores[tap], 2)}`;
      return [
        strip(`${word} in the ${name} table`, vectors[table], vectors.flat()),
        strip("× the weights", products[table], products.flat(), total),
      ];
    }),
  ];
}

/** Eq. 4 and 10, a row a tap. @param {Scene} scene */
export function sumPanel({ step, typed, filter, taps, tap: chosen, sums }) {
  const { tables, scores, bias, activation } = sums;
  /** @param {number[]} numbers */
  const figures = (numbers) => numbers.map((number) => signed(number, 2));
  const rows = taps.map(({ tap, location }) => {
    const isBlend = Math.abs(location - Math.round(location)) >= 0.005;
    const reads = wordAt(typed.words, Math.round(location), 11).replace("padding", "pad");
    const head = element(
      "span",
      {},
      `${tap} `,
      element("bdi", {}, `${isBlend ? "≈ " : ""}${reads}`),
    );
    const own = [...tables.map((table) => table.scores[tap]), scores[tap]];
    return tableRow([head, ...figures(own)], {
      class: step.drags && tap === chosen ? "chosen" : null,
    });
  });
  const kept = tables.map(({ total }) => Math.max(0, total));
  rows.push(
    tableRow(["bias", ...figures([bias, bias]), ""]),
    tableRow(["sum", ...figures(tables.map(({ total }) => total)), ""], { class: "ruled" }),
    tableRow(["0 if below 0", ...kept.map((each) => each.toFixed(2)), ""]),
    tableRow(["activation", "", "", element("b", {}, activation.toFixed(2))], { class: "ruled" }),
  );
  const prose =
    `Each **word table** gets a sum of its own. What is left of the two makes the activation: ` +
    `${kept.map((each) => each.toFixed(2)).join(" + ")} = ${sum(kept).toFixed(2)}.`;
  return [
    element("h3", {}, `Filter ${filter} here: Eq. 4 and 10`),
    tableOf(["Tap", ...TABLES, "both"], rows, { id: "sums", class: "figures" }),
    element("p", {}, ...withTerms(prose)),
  ];
}
