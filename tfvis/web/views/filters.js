// The Filters view: a card for each, with its panel of Figure 6 and the atlas's patterns.

import { range, sum } from "../model/numbers.js";
import { TypedText } from "../model/tokens.js";
import {
  byId,
  clipped,
  counted,
  element,
  onButton,
  percent,
  put,
  shape,
  show,
} from "./elements.js";

/** @import { Card, Contents, Filter, Model } from "../model/unpack.js" */
/** @import { Settings } from "./settings.js" */

const COLUMN = { class: "wire", "stroke-width": 9, opacity: 0.55 };
const PANEL = { reach: 7, regular: 9, axis: 42, height: 58 }; // places on each side, then pixels

/** Returns the function that draws. @param {Contents} contents @param {Settings} settings */
export function filtersView({ model, cards }, settings) {
  const box = byId("search", HTMLInputElement);
  const filters = model.banks.flatMap((bank) => bank.filters);
  box.oninput = () => settings.update({ search: box.value || null });
  show("search-label", cards.length > 0);
  onButton("cards", ({ name, value }) => {
    settings.go({ view: "sentence", text: value, filter: name }, ["lesson"]);
    byId("filter", HTMLElement).focus({ preventScroll: true });
    scrollTo(0, 0);
  });

  /** Of "don't", a filter reads only "n't". @param {string} text */
  function wordsOf(text) {
    const typed = new TypedText(text, model.tokenizer.locate(text.slice(0, 200)));
    return typed.readAs.filter((word, token) => word !== "..." && !typed.isVerb(token));
  }

  return () => {
    const query = settings.text("search") ?? "";
    if (box.value !== query) box.value = query;
    if (!cards.length) {
      put("atlas-summary", "This page has no patterns, so it shows only the filters' shapes.");
      put("cards", ...filters.map((filter, number) => cardOf(number, filter, model)));
      return;
    }
    const wanted = wordsOf(query);
    const found = cards.filter(({ words, patterns }) => {
      const own = wanted.length ? [...words, ...patterns.flatMap(([each]) => wordsOf(each))] : [];
      return wanted.every((word) => own.includes(word));
    });
    const which = wanted.length ? " with that word" : "";
    put("atlas-summary", `${counted(found.length, "filter")}${which}, the greatest effect first.`);
    put("cards", ...found.map((card) => cardOf(card.filter, filters[card.filter], model, card)));
  };
}

/** @param {number} number @param {Filter} filter @param {Model} model @param {Card} [card] */
function cardOf(number, filter, { labels, colours }, card) {
  const favours = labels.indexOf(card?.favours ?? "");
  const facts = [
    card?.favours && `towards ${clipped(card.favours, 20)}`,
    card && `fires on ${percent(card.fires, card.fires < 0.1 ? 1 : 0)}`,
  ];
  const tries = (card?.patterns ?? []).map(([words, example]) =>
    element("button", { name: number, value: example, dir: "auto" }, clipped(words, 28)),
  );
  return element(
    "li",
    { style: `--class:${colours[favours] ?? "var(--grey)"}` },
    element("h2", {}, `Filter ${number} `, element("small", {}, facts.filter(Boolean).join(" · "))),
    shapePanel(filter, card?.moves ?? {}),
    element("p", { class: "row tight pills" }, ...tries),
  );
}

/**
 * Rings are the taps' regular places. Dots are where static taps moved to, and columns show how
 * often dynamic taps read each place. The columns at the ends take in all that lies beyond.
 * @param {Filter} filter @param {Card["moves"]} moves
 */
function shapePanel({ taps }, moves) {
  const { reach, regular, axis, height } = PANEL;
  /** @param {number} place */
  const x = (place) =>
    `${(100 * (Math.max(-reach, Math.min(reach, place)) + reach + 0.6)) / (2 * reach + 1.2)}%`;
  const columns = taps.flatMap(({ spacing }, tap) => {
    const counts = moves[tap] ?? [];
    const total = sum(counts.map(([, texts]) => texts));
    const byPlace = Map.groupBy(counts, ([offset]) => x(Math.round(spacing + offset)));
    return [...byPlace].map(([at, own]) => {
      const top =
        axis - (axis - regular - 6) * Math.sqrt(sum(own.map(([, texts]) => texts)) / total);
      return shape("line", { ...COLUMN, x1: at, x2: at, y1: axis, y2: top });
    });
  });
  const marks = taps.flatMap(({ kind, spacing, offset = 0 }) => {
    const ring = shape("circle", { class: "axis", cx: x(spacing), cy: regular, r: 4 });
    if (kind === "dynamic") return [ring];
    const [from, to] = [x(spacing), x(spacing + offset)];
    const move = shape("line", { class: "wire", x1: from, x2: to, y1: regular + 4, y2: axis });
    return [ring, move, shape("circle", { class: "dot", cx: to, cy: axis, r: 4.5 })];
  });
  const ticks = range(-3, 4).map((half) =>
    shape(
      "text",
      { class: "centred", x: x(2 * half), y: height - 1 },
      `${2 * half}`.replace("-", "−"),
    ),
  );
  const places = taps.flatMap(({ kind, spacing, offset = 0 }) =>
    kind === "dynamic" ? [] : (spacing + offset).toFixed(1),
  );
  return shape(
    "svg",
    { class: "drawn", height, role: "img", "aria-label": `Static taps read at ${places}` },
    shape("line", { class: "axis", x1: "0%", x2: "100%", y1: axis, y2: axis }),
    ...columns,
    ...marks,
    ...ticks,
  );
}
