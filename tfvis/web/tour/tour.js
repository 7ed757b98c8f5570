// How it works: its steps, its controls, and the figures that follow a drag.

import { clamped, rounded } from "../model/numbers.js";
import { ALL_OFFSETS, largestFirst } from "../model/trace.js";
import { drawBars } from "../views/account.js";
import {
  answerOf,
  blendOf,
  byId,
  clipped,
  element,
  onButton,
  put,
  quoted,
  show,
  signed,
} from "../views/elements.js";
import { filterOptions } from "../views/sentence.js";
import { sceneOf, slopeOf } from "./scene.js";
import { drawStage } from "./stage.js";

/** @import { Switches } from "../model/network.js" */
/** @import { Trace } from "../model/trace.js" */
/** @import { Scene } from "./scene.js" */
/** @import { Changes, Settings } from "../views/settings.js" */

/**
 * @typedef {object} Step its prose is in page.html
 * @property {string} title
 * @property {Switches} offsets
 * @property {boolean} [isOneTap] the rest of the filter is not drawn
 * @property {"static" | "dynamic"} [moves] it opens on a tap of this kind, which reads between words
 * @property {boolean} [learns]
 */

const NO_OFFSETS = { dynamic: false, static: false };
/** @type {Step[]} */
const STEPS = [
  { title: "A word and a tap", offsets: NO_OFFSETS, isOneTap: true },
  { title: "A filter slides", offsets: NO_OFFSETS },
  { title: "Static offsets", offsets: { dynamic: false, static: true }, moves: "static" },
  { title: "Dynamic offsets", offsets: ALL_OFFSETS, moves: "dynamic" },
  {
    title: "How a tap learns",
    offsets: ALL_OFFSETS,
    moves: "dynamic",
    isOneTap: true,
    learns: true,
  },
  { title: "The answer", offsets: ALL_OFFSETS },
];
const STRIDE = 0.25; // words. The paper's is 0.001, which nobody would want to watch.
const FILTERS_LISTED = 6;

/** Returns the function that draws. @param {Settings} settings */
export function tourView(settings) {
  /** @type {Scene} */
  let scene;
  const [drag, slide] = ["drag", "slide"].map((id) => byId(id, HTMLInputElement));
  const filters = byId("tour-filter", HTMLSelectElement);
  const current = () => Math.round(clamped(settings.number("step") ?? 1, 1, STEPS.length));
  /** @param {Changes} changes */
  const open = (changes) => settings.go({ view: "tour", ...changes }, ["text", "filter", "lesson"]);
  /** @param {number} location */
  const moveTap = (location) =>
    settings.update({ drag: rounded(location - scene.start, 6) || null });

  drag.oninput = () => moveTap(drag.valueAsNumber);
  slide.oninput = () => settings.update({ slide: slide.value });
  filters.onchange = () =>
    settings.update({ filter: filters.value || null, slide: null, drag: null });
  onButton("steps", ({ value }) => open({ step: value }));
  onButton("undrag", () => settings.update({ drag: null }));
  onButton("step-next", () =>
    current() < STEPS.length
      ? open({ step: current() + 1 })
      : settings.go({ view: "sentence" }, ["text", "lesson"]),
  );
  onButton("effects", ({ value }) => {
    open({ step: 4, filter: value });
    drag.focus({ preventScroll: true });
  });
  onButton("learning", ({ id, value }) => {
    if (id !== "climb") return settings.update({ start: value || null, drag: null });
    // Eq. 9: only the slope's sign counts. A step ends early on a word.
    const { location } = scene;
    const to = location + STRIDE * Math.sign(slopeOf(scene));
    moveTap(clamped(to, Math.ceil(location) - 1, Math.floor(location) + 1));
  });

  /** @param {Trace} whole */
  return (whole) => {
    const [number, step] = [current(), STEPS[current() - 1]];
    const isLast = number === STEPS.length;
    const buttons = STEPS.map(({ title }, at) => {
      const state = { value: at + 1, "aria-current": at + 1 === number ? "step" : null };
      show(`prose-${at + 1}`, at + 1 === number);
      return element("button", state, `${at + 1} ${title}`);
    });
    put("steps", ...buttons);
    put("step-next", isLast ? "Reasons" : "Next");
    show("scene", !isLast);
    show("total", isLast);
    if (isLast) return drawEffects(whole);
    scene = sceneOf(whole, step, settings);
    filters.replaceChildren(new Option("Chosen for you", ""), ...filterOptions(scene.trace));
    filters.value = String(settings.index("filter", whole.passes.length) ?? "");
    show("drag", Boolean(step.moves || step.isOneTap));
    show("slide", !step.isOneTap);
    show("undrag", Boolean(step.moves && !step.learns));
    show("learning", Boolean(step.learns));
    show("unmoved", Boolean(step.moves) && scene.taps[0].kind === "fixed");
    const tiles = figuresOf(scene).map(([name, value]) =>
      element("p", {}, element("small", {}, name), " ", element("b", {}, value)),
    );
    put("readout", ...tiles);
    drawStage(scene);
  };
}

/** Names and values, each of which follows from the last. @param {Scene} scene */
function figuresOf(scene) {
  const { step, trace, typed, filter, pass, output, taps, tap, location, bestWord } = scene;
  const ofTap = [
    [`Tap ${tap} of filter ${filter} reads`, blendOf(location, typed.words, 14)],
    ["its score", signed(taps[tap].score, 2)],
  ];
  if (step.learns) {
    const [slope, best] = [slopeOf(scene), quoted(typed.words[bestWord], 16)];
    const flat = location === bestWord ? `At the top, on ${best}` : `Stuck, short of ${best}`;
    const outlook = slope ? `Uphill is to the ${slope > 0 ? "right" : "left"}` : flat;
    return [...ofTap, ["the slope", signed(slope, 2)], ["outlook", outlook]];
  }
  if (step.isOneTap) return ofTap;
  const state = step.offsets.dynamic ? "" : `, with ${step.moves ? "only static" : "no"} offsets`;
  return [
    ...(step.moves ? ofTap : []),
    [`Filter ${filter}'s two sums`, pass.sums.map((sums) => signed(sums[output], 2)).join(" and ")],
    ["activation here", pass.activations[output].toFixed(2)],
    ["highest", pass.activation.toFixed(2)],
    [`answer${state}`, answerOf(trace.answerWith(filter, pass))],
  ];
}

/** A filter is a button whose value is its number. @param {Trace} trace */
function drawEffects(trace) {
  const firing = largestFirst(trace.firings.filter(({ effect }) => effect !== 0));
  const terms = firing.slice(0, FILTERS_LISTED).map((each) => {
    const words = clipped(trace.typed.spell(each.tokens), 28) || "no word";
    const factors = `${each.activation.toFixed(2)} × ${signed(trace.answer.way * each.weight, 2)}`;
    return { ...each, name: `Filter ${each.filter}, ${words}: ${factors}`, value: each.filter };
  });
  const heading = `Activations × weights add up to ${answerOf(trace.answer)}.`;
  drawBars("effects", `${heading} Click a filter to follow its taps.`, trace, terms);
}
