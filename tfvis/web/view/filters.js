// The Filters view: a card for each, with its panel of Figure 6 and the atlas's patterns.

import { range, sum } from "../model/numbers.js";
import { byId, element, put, shape, show } from "./elements.js";
import { clipped, counted, percent } from "./words.js";

/** @import { Card, Contents, Filter, Model } from "../model/unpack.js" */
/** @import { Settings } from "./address.js" */

const PANEL = { reach: 7, regular: 9, axis: 42, height: 58 }; // places on each side, then pixels
const MOST_CARDS = 60;

/** Returns the function that draws. @param {Contents} contents @param {Settings} settings */
export function filtersView({ model, atlas }, settings) {
  const box = byId("search", HTMLInputElement);
  const all = byId("all-filters", HTMLInputElement);
  const filters = model.banks.flatMap((bank) => bank.filters);
  /** @type {Card[]} */
  const cards =
    atlas?.cards ??
    filters.map((_, filter) => {
      return { filter, matters: true, fires: 0, favours: null, moves: {}, words: [], patterns: [] };
    });
  const mattering = cards.filter((card) => card.matters);
  box.oninput = () => settings.update({ search: box.value || null });
  all.onchange = () => settings.update({ all: all.checked ? "on" : null });
  show("atlas-controls", Boolean(atlas));
  byId("cards", HTMLElement).onclick = ({ target }) => {
    const button = target instanceof Element && target.closest("button");
    if (!button) return;
    settings.go({ view: "sentence", text: button.value, filter: button.name }, ["lesson"]);
    byId("filter", HTMLElement).focus({ preventScroll: true });
    scrollTo(0, 0);
  };

  /** @param {string} text */
  const wordsOf = (text) => model.tokenizer.locate(text.slice(0, 200)).map((token) => token.readAs);
  /** @param {Card} card @param {string[]} wanted */
  const holds = ({ words, patterns }, wanted) => {
    const own = new Set([...words, ...patterns.flatMap(([pattern]) => wordsOf(pattern))]);
    return wanted.every((word) => word === "..." || own.has(word));
  };

  return () => {
    const query = settings.text("search") ?? "";
    const wanted = wordsOf(query);
    if (box.value !== query) box.value = query;
    all.checked = settings.text("all") === "on";
    let listed = all.checked || !mattering.length ? cards : mattering;
    let summary = atlas
      ? `${mattering.length} of the ${cards.length} filters matter: each ${atlas.rule}.`
      : "This model has no atlas, so only its filters' shapes are shown.";
    if (wanted.length) {
      listed = cards.filter((card) => holds(card, wanted));
      summary = `${counted(listed.length, "filter")} with that among the best words or patterns.`;
    }
    const shown = all.checked ? listed : listed.slice(0, MOST_CARDS);
    if (shown.length < listed.length) summary += ` The first ${MOST_CARDS} are shown.`;
    put("atlas-summary", summary);
    put("cards", ...shown.map((card) => cardOf(card, filters[card.filter], model, Boolean(atlas))));
  };
}

/** @param {Card} card @param {Filter} filter @param {Model} model @param {boolean} isMeasured */
function cardOf(card, filter, { labels, colours }, isMeasured) {
  const { favours, fires, patterns } = card;
  const facts = [
    favours === null ? "" : `towards ${clipped(labels[favours], 20)}`,
    isMeasured ? `fires on ${percent(fires, fires < 0.1 ? 1 : 0)}` : "",
  ];
  const tries = patterns.map(([words, example]) =>
    element("button", { name: card.filter, value: example, dir: "auto" }, clipped(words, 28)),
  );
  return element(
    "li",
    { style: `--class:${favours === null ? "var(--grey)" : colours[favours]}` },
    element(
      "h3",
      {},
      `Filter ${card.filter} `,
      element("small", {}, facts.filter(Boolean).join(" · ")),
    ),
    shapePanel(filter, card.moves),
    element("p", {}, ...tries),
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
      return shape("line", { class: "column", x1: at, x2: at, y1: axis, y2: top });
    });
  });
  const marks = taps.flatMap(({ kind, spacing, offset = 0 }) => {
    const ring = shape("circle", { class: "ring", cx: x(spacing), cy: regular, r: 4 });
    if (kind === "dynamic") return [ring];
    const [from, to] = [x(spacing), x(spacing + offset)];
    const move = shape("line", { class: "move", x1: from, x2: to, y1: regular + 4, y2: axis });
    return [ring, move, shape("circle", { class: "dot", cx: to, cy: axis, r: 4.5 })];
  });
  const ticks = range(-3, 4).map((half) =>
    shape("text", { x: x(2 * half), y: height - 1 }, `${2 * half}`.replace("-", "−")),
  );
  const places = taps.flatMap(({ kind, spacing, offset = 0 }) =>
    kind === "dynamic" ? [] : (spacing + offset).toFixed(1),
  );
  return shape(
    "svg",
    { height, role: "img", "aria-label": `Taps that stay put read at ${places.join(", ")}` },
    shape("line", { class: "axis", x1: "0%", x2: "100%", y1: axis, y2: axis }),
    ...columns,
    ...marks,
    ...ticks,
  );
}
