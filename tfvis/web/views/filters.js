// The Filters view: a card for each, with its panel of Figure 6 and the atlas's patterns.

import { TypedText } from "../model/tokens.js";
import { byId, clipped, counted, element, onButton, percent, put, show } from "./elements.js";

/** @import { Card, Contents } from "../model/unpack.js" */
/** @import { Settings } from "./settings.js" */

/** Returns the function that draws. @param {Contents} contents @param {Settings} settings */
export function filtersView({ model, cards, shapes }, settings) {
  const box = byId("search", HTMLInputElement);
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

  /** @param {number} filter @param {Card} [card] */
  function cardOf(filter, card) {
    const colour = model.colours[model.labels.indexOf(card?.favours ?? "")] ?? "var(--grey)";
    const side = card?.favours ? `towards ${clipped(card.favours, 20)} · ` : "";
    const facts = card ? `${side}fires on ${percent(card.fires, card.fires < 0.1 ? 1 : 0)}` : "";
    const title = element("h2", {}, `Filter ${filter} `, element("small", {}, facts));
    const tries = (card?.patterns ?? []).map(([words, example]) =>
      element("button", { name: filter, value: example, dir: "auto" }, clipped(words, 28)),
    );
    const patterns = element("p", { class: "row tight pills" }, ...tries);
    const made = element("li", { style: `--class:${colour}` }, title, patterns);
    title.insertAdjacentHTML("afterend", shapes[filter] ?? ""); // Python's own, with no text in it
    return made;
  }

  return () => {
    const query = settings.text("search") ?? "";
    if (box.value !== query) box.value = query;
    if (!cards.length) {
      put("atlas-summary", "This page has no patterns, so it shows only the filters' shapes.");
      put("cards", ...Object.keys(shapes).map((filter) => cardOf(Number(filter))));
      return;
    }
    const wanted = wordsOf(query);
    const found = cards.filter(({ words, patterns }) => {
      const own = wanted.length ? [...words, ...patterns.flatMap(([each]) => wordsOf(each))] : [];
      return wanted.every((word) => own.includes(word));
    });
    const which = wanted.length ? " with that word" : "";
    put("atlas-summary", `${counted(found.length, "filter")}${which}, the greatest effect first.`);
    put("cards", ...found.map((card) => cardOf(card.filter, card)));
  };
}
