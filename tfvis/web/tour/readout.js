// The figures under the stage, which follow a drag at once.

import { ALL_OFFSETS } from "../explain/trace.js";
import { element } from "../view/elements.js";
import { answerOf, blendOf, signed, wordAt } from "../view/words.js";
import { outlookOf, rampOf } from "./learning.js";
import { peakOf } from "./scene.js";

/** @import { Scene } from "./scene.js" */

/** A chain of figures, each of which follows from the last. @param {Scene} scene */
export function readoutOf(scene) {
  const { step, typed, trace, tap, location, sums, pass, answer, drag, dilation } = scene;
  /** @param {string} id @param {string} name @param {string} value */
  const tile = (id, name, value, colour = "") =>
    element(
      "p",
      { id: `readout-${id}`, style: colour && `--class:${colour}` },
      element("span", {}, name),
      " ",
      element("b", {}, element("bdi", {}, value)),
    );
  const score = step.learns ? rampOf(scene).score : sums.scores[tap];
  const scored = tile("score", "its score", signed(score, 2));
  if (step.isOneTap && !step.learns) {
    const parts = sums.tables.map((table) => `(${signed(table.scores[tap], 2)})`).join(" + ");
    const word = tile("reads", `Tap ${tap} reads`, wordAt(typed.words, location, 24));
    return [word, tile("tables", "in the two word tables", parts), scored];
  }
  const off =
    step.offsets === ALL_OFFSETS
      ? ""
      : step.offsets.static
        ? ", dynamic taps off"
        : ", with no offsets";
  const state = dilation > 1 ? ", with this filter dilated" : off;
  const name =
    drag && !step.learns ? `answer; it was ${answerOf(trace.answer, 0)}` : `answer${state}`;
  const said = tile("answer", name, answerOf(answer), answer.colours[answer.label]);
  const highest = tile("peak", "highest activation", peakOf(pass));
  if (!step.drags)
    return [tile("here", "Activation here", sums.activation.toFixed(2)), highest, said];
  const reads = tile("reads", `Tap ${tap} reads`, blendOf(location, typed.words, 12));
  if (step.learns) return [tile("outlook", `Tap ${tap}`, outlookOf(scene)), scored, said];
  const here = sums.activation.toFixed(2);
  const elsewhere = peakOf(pass) === here ? "" : `; highest ${peakOf(pass)}`;
  return [reads, scored, tile("here", `activation${elsewhere}`, here), said];
}
