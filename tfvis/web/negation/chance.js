// A small answer: its label, and a bar for its probability.

import { element } from "../view/elements.js";
import { answerOf, percent } from "../view/words.js";

/** @import { Answer } from "../explain/answer.js" */

/** @param {Answer} answer @param {string} mark such as ✓ */
export function chanceOf(answer, mark = "") {
  const { label, colours, chances } = answer;
  const style = `--class:${colours[label]};--share:${percent(chances[label])}`;
  const said = element("bdi", {}, answerOf(answer, 0));
  return element("span", { class: "chance", style }, said, mark && element("b", {}, ` ${mark}`));
}

/**
 * A cell that carries its column's name, which shows when a narrow screen stacks the cells.
 * @param {string} name @param {Node | string} content
 */
export function named(name, content) {
  return element("span", { "data-name": name }, content);
}
