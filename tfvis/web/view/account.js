// The answer and its reasons, with the markup of tfvis/charts/account.py, whose style it shares.

import { isSkip } from "../model/ledger.js";
import { ascending, range, sum } from "../model/numbers.js";
import { rules } from "../model/rules.js";
import { clipped, element } from "./elements.js";

/** @import { Reading } from "../model/reading.js" */

/** Such as "negative 97.0%". @param {Reading} reading */
export function answerOf({ labels, label, probabilities }) {
  return `${clipped(labels[label])} ${(100 * probabilities[label]).toFixed(1)}%`;
}

/**
 * Each reason is a button, numbered from 1 by its `value`. `note` stands under the answer.
 * @param {Reading} reading @param {string} note @param {number | null} chosen
 */
export function accountOf(reading, note, chosen) {
  const style = `border-color:${colourOf(reading, 1)}`;
  const answer = element(
    "div",
    { class: "answer" },
    element("strong", { style }, answerOf(reading)),
    ...[doubtOf(reading), note].filter(Boolean).map((text) => element("p", {}, text)),
    element("div", { class: "text", dir: "auto" }, ...markedText(reading)),
  );
  const hint = reading.shown.length ? " Click one to see its filter." : "";
  const heading = element("p", {}, `Why: these add up to the answer.${hint}`);
  const why = element("div", { class: "why" }, heading, ...barsOf(reading, chosen));
  return element("div", { class: "tfvis-account" }, answer, why);
}

/** @param {Reading} reading */
function doubtOf({ known, typed, shown }) {
  const words = known.filter((_, index) => typed.nameable[index]);
  if (2 * words.filter(Boolean).length < words.length) {
    return "The model has little to go on: it does not know most of these words.";
  }
  if (!shown.length || shown[0].effect < rules.standsOut) {
    return "The model has little to go on: no reason stands out.";
  }
  return "";
}

/**
 * Of the two classes, the later label's bars point right.
 * @param {Reading} reading @param {number} effect
 */
function pointsRight({ label, rival }, effect) {
  return effect >= 0 ? label > rival : rival > label;
}

/** @param {Reading} reading @param {number} effect */
function colourOf(reading, effect) {
  return pointsRight(reading, effect) ? rules.colours.later : rules.colours.earlier;
}

/** @param {Reading} reading @param {number | null} chosen */
function barsOf(reading, chosen) {
  const { shown, typed, margin, baseline, labels } = reading;
  const effects = shown.map((reason) => reason.effect);
  const parts = [margin - baseline - sum(effects), baseline];
  const scale = Math.max(rules.shortestScale, ...[...effects, ...parts, margin].map(Math.abs));

  /** @param {string} pattern @param {number} effect */
  const cells = (pattern, effect, skip = false) => {
    const width = (50 * Math.abs(effect)) / scale;
    const left = pointsRight(reading, effect) ? 50 : 50 - width;
    const style = `left:${left}%;width:${width}%;background:${colourOf(reading, effect)}`;
    const figure = Math.abs(effect).toFixed(1);
    const badge = skip ? [" ", element("small", { title: rules.skipNote }, "skip capture")] : [];
    return [
      element("span", { class: "pattern" }, element("bdi", {}, clipped(pattern)), ...badge),
      element("span", { class: "track" }, element("i", { style })),
      element("span", { class: "figure" }, figure),
      " ",
      element("bdi", {}, Number(figure) ? clipped(reading.favoured(effect)) : ""),
    ];
  };
  const total = labels.length === 2 ? "together" : `together, over ${labels[reading.rival]}`;
  return [
    ...shown.map((reason, index) =>
      element(
        "button",
        { value: String(index + 1), "aria-pressed": String(index + 1 === chosen) },
        ...cells(typed.spell(reason.tokens), reason.effect, isSkip(reason, reading.passes, typed)),
      ),
    ),
    ...rules.parts.map(([name, title], index) =>
      element("div", { class: "part", title }, ...cells(name, parts[index])),
    ),
    element("div", { class: "total" }, ...cells(total, margin)),
  ];
}

/** Each word takes the colour of the first reason that holds it. @param {Reading} reading */
function markedText(reading) {
  const { typed } = reading;
  /** @type {Map<number, string>} */
  const colours = new Map();
  for (const { tokens, effect } of [...reading.shown].reverse()) {
    for (const token of typed.withVerbs(tokens)) colours.set(token, colourOf(reading, effect));
  }
  const count = typed.words.length;
  let shown = range(0, Math.min(count, rules.wholeText));
  if (count > rules.wholeText && colours.size) {
    const near = [...colours.keys()].flatMap((at) =>
      range(at - rules.context, at + rules.context + 1),
    );
    shown = ascending(near).filter((token) => token >= 0 && token < count);
  }
  const pieces = shown.flatMap((index, place) => {
    const space = index > (shown[place - 1] ?? -1) + 1 ? " [ … ] " : typed.spaceBefore(index);
    const [word, colour] = [clipped(typed.words[index]), colours.get(index)];
    return [space, colour ? element("mark", { style: `--class:${colour}` }, word) : word];
  });
  return shown[shown.length - 1] < count - 1 ? [...pieces, " [ … ]"] : pieces;
}
