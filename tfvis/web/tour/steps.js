// The tour's steps: what each says, which offsets are on, and what the student can do in it.

import { ALL_OFFSETS, NO_OFFSETS, STATIC_OFFSETS } from "../explain/trace.js";
import { rules } from "../model/rules.js";
import { correctionsOf } from "../sentence/account.js";
import { quoted } from "../view/words.js";
import { readsAWord } from "./scene.js";

/** @import { Switches } from "../model/offsets.js" */
/** @import { Scene } from "./scene.js" */

/**
 * @typedef {object} Step
 * @property {string} title
 * @property {Switches} offsets
 * @property {(scene: Scene) => string} prose
 * @property {boolean} [needsFiring] it opens on a filter that fires with these offsets
 * @property {boolean} [isOneTap] the rest of the filter is not drawn
 * @property {boolean} [hasEdges] the filter can be kept from hanging over the ends
 * @property {boolean} [dilates]
 * @property {"static" | "dynamic"} [drags] taps can be dragged, and it opens on one of this kind
 * @property {boolean} [addsUp] it shows all the filters, and no stage
 * @property {boolean} [learns]
 */

/** @type {Step[]} */
export const STEPS = [
  {
    title: "A word and a tap",
    offsets: NO_OFFSETS,
    needsFiring: true,
    isOneTap: true,
    prose: ({ trace: { model } }) =>
      `The model swaps each word for a **vector** of ${model.dimensions} numbers. A **tap** has ` +
      `${model.dimensions} weights. It multiplies them by the vector above it, and adds up the ` +
      "products: that is its **score**. Drag the blue tap along, and see which words it likes.",
  },
  {
    title: "A filter slides",
    offsets: NO_OFFSETS,
    needsFiring: true,
    hasEdges: true,
    prose: ({ taps }) =>
      `A **filter** is a row of ${taps.length} taps. It adds their scores to a **bias**, and a sum ` +
      "below zero becomes 0. What is left is its **activation**. Slide the filter, and it traces " +
      "the red line. **Max pooling** then keeps only the line's highest point.",
  },
  {
    title: "Dilation",
    offsets: NO_OFFSETS,
    dilates: true,
    prose: () =>
      "Words that belong together, such as “not” and “good”, may be too far apart for one filter. " +
      "A **dilated** filter spreads its taps, to reach further. Try each distance. A fixed " +
      "distance suits one gap and misses the others.",
  },
  {
    title: "Static offsets",
    offsets: STATIC_OFFSETS,
    needsFiring: true,
    drags: "static",
    prose: () =>
      "A **transformable** filter learns where to put its taps. Each round tap has a **static " +
      "offset**: one small shift, the same for every text. A tap that lands between two words " +
      "reads a **blend** of their vectors. Drag the blue tap, and watch the blend.",
  },
  {
    title: "Dynamic offsets",
    offsets: ALL_OFFSETS,
    drags: "dynamic",
    prose: ({ trace: { model } }) =>
      "Each square tap has a **dynamic offset**, which the model works out afresh from the words " +
      `nearby. So it can leave the filter, and fetch a word up to ${model.reach} places away. ` +
      "Drag the blue tap off its word, and see what the answer loses.",
  },
  {
    title: "The answer",
    offsets: ALL_OFFSETS,
    addsUp: true,
    prose: ({ trace: { passes } }) =>
      `All ${passes.length} filters do the same, and each passes on its highest activation. That ` +
      "times a learned **weight** is the filter's **effect**. The effects and a **baseline** add " +
      "up to the answer. Filters that read the same words make one **reason**.",
  },
  {
    title: "How a tap learns",
    offsets: ALL_OFFSETS,
    isOneTap: true,
    drags: "dynamic",
    learns: true,
    prose: () =>
      "The line is the score that this tap would get at each position. A blend makes it a row of " +
      "straight ramps, so it has a **slope**, and training can move the tap uphill. Take some " +
      "**gradient steps**. Then start three words away, and try again.",
  },
];

/** The small print under a step. @param {Scene} scene */
export function remarksOn(scene) {
  return [remarkOn(scene), correctionsOf(scene.trace), excerptOf(scene)].filter(Boolean).join(" ");
}

/** What this sentence or this model makes different from the prose, or "". @param {Scene} scene */
function remarkOn(scene) {
  const { step, trace, typed, own, filter, tap, output } = scene;
  const { kind } = own.filter.taps[tap];
  if (step.addsUp) return "";
  if (scene.isTooNarrow) return "The text is shorter than the filter, which must hang over it.";
  if (step.drags && kind === "fixed") {
    return `Filter ${filter} is a plain one, so it learned no offsets. You can still drag a tap.`;
  }
  if (scene.showsPointer) return "Each blue column is how much the pointer wants that place.";
  if (step.isOneTap) return "";
  if (step.dilates) {
    const words = trace.with(ALL_OFFSETS).firings[filter];
    const found = words.apart ? `, which looks for ${quoted(typed.spell(words.tokens))}` : "";
    return `This is filter ${filter}${found}. It was not trained to be dilated.`;
  }
  if (own.activation === 0) return `Filter ${filter} does not fire anywhere on this text.`;
  const fetches = own
    .tapsAt(output)
    .filter((each) => each.kind === "dynamic" && each.share >= rules.strongShare)
    .some((each) => readsAWord(each, typed));
  if (step.drags === "dynamic" && output === own.peak && !fetches) {
    return "Here no dynamic tap has a word to fetch. Try a sentence with a gap after “not”.";
  }
  return step.drags === "dynamic" ? remarkOnHelpers(scene) : "";
}

/** A drag changes one filter, and others may keep the answer up. @param {Scene} scene */
function remarkOnHelpers({ trace, filter }) {
  const reason = trace.reasons.find(({ firings }) =>
    firings.some((each) => each.filter === filter),
  );
  const helpers = reason?.firings.filter(
    (each) =>
      each.filter !== filter && each.effect * Math.sign(reason.effect) >= rules.realJointEffect,
  );
  if (!helpers?.length) return "";
  const names = new Intl.ListFormat("en").format(helpers.map((each) => String(each.filter)));
  const subject = helpers.length > 1 ? `Filters ${names} also read` : `Filter ${names} also reads`;
  return `${subject} this, so the answer does not rest on filter ${filter} alone.`;
}

/** @param {Scene} scene */
function excerptOf({ first, last, typed: { words }, step }) {
  if (step.addsUp || (first <= 0 && last >= words.length - 1)) return "";
  const [from, to] = [Math.max(0, first) + 1, Math.min(words.length, last + 1)];
  return `This is an excerpt: tokens ${from} to ${to} of ${words.length}.`;
}
