// The Tour view: its steps, its controls, and the figures that follow a drag.

import { clamped, range, rounded } from "../model/numbers.js";
import {
  byId,
  element,
  onButton,
  put,
  show,
  withAttributes,
  withTerms,
} from "../views/elements.js";
import { filterOptions } from "../views/sentence.js";
import { freeArrow } from "../views/settings.js";
import { chancesPanel, drawEffects, productPanel, readoutOf, sumPanel } from "./panels.js";
import {
  activationLine,
  afterAStep,
  learningPanel,
  rampOf,
  scoreBars,
  scoreLine,
} from "./plots.js";
import { remarksOn, STEPS, sceneOf, WIDEST_SPACING } from "./scene.js";
import { calm, Stage } from "./stage.js";

/** @import { Trace } from "../model/trace.js" */
/** @import { Scene } from "./scene.js" */
/** @import { Changes, Settings } from "../views/settings.js" */

const GRADIENT_STEPS = 25;
const BEAT = { step: 110, slide: 380 }; // milliseconds
const UNMOVED = { slide: null, tap: null, drag: null, at: null, pointer: null };

/** Returns the function that draws. @param {Settings} settings */
export function tourView(settings) {
  /** @type {Scene} */
  let scene;
  /** @type {number[]} where gradient steps have taken the tap */
  let trail = [];
  let playing = 0;
  const view = byId("tour-view", HTMLElement);
  const stepNumber = () => settings.number("step", 1, STEPS.length + 1) ?? 1;

  /** A change by hand, which ends anything that is playing. @param {Changes} changes */
  function change(changes) {
    clearTimeout(playing);
    trail = [];
    settings.update(changes);
  }

  /** @param {() => Changes | null} next null ends it @param {number} beat */
  function play(next, beat) {
    const { step, typed } = scene;
    const advance = () => {
      const isSame = scene.step === step && scene.typed === typed && !view.hidden;
      const changes = isSame && next();
      if (!changes) return;
      settings.update(changes);
      playing = setTimeout(advance, calm.matches ? 3 * beat : beat);
    };
    clearTimeout(playing);
    advance();
  }

  /** @param {number} number @param {Changes} more */
  function openStep(number, more = {}) {
    if (!STEPS[number - 1]) return;
    trail = [];
    settings.go({ view: "tour", step: number, ...more }, ["text", "filter", "lesson"]);
  }

  /** @param {number} position */
  function slide(position) {
    const to = clamped(position, scene.positions[0], scene.positions[scene.positions.length - 1]);
    if (to !== scene.position) change({ slide: to });
  }

  /** @param {number} tap @param {number} location */
  function drag(tap, location) {
    const { step, own, output, first, last } = scene;
    const at = clamped(location, first, last);
    const { spacing } = own.filter.taps[tap];
    if (!step.drags) slide(Math.round(at) - spacing);
    else if (step.learns) change({ at: rounded(Math.round(20 * at) / 20, 2), pointer: null });
    else {
      const from = clamped(own.tapsAt(output)[tap].location, first, last);
      change({ tap, drag: rounded(at - from, 2) || null });
    }
  }

  const stage = new Stage(slide, drag);
  const stepButtons = STEPS.map(({ title }, place) => {
    const label = { "aria-label": `${place + 1} ${title}` };
    const button = element("button", label, String(place + 1), element("span", {}, ` ${title}`));
    button.onclick = () => openStep(place + 1);
    return button;
  });
  put("steps", ...stepButtons);
  const spacings = range(1, WIDEST_SPACING + 1).map((spacing) => {
    const button = element("button", {});
    button.onclick = () => change({ dilation: spacing, slide: null });
    return button;
  });
  put("spacings", ...spacings);
  const filters = byId("tour-filter", HTMLSelectElement);
  filters.onchange = () => change({ ...UNMOVED, filter: filters.value || null });

  const actions = {
    "step-back": () => openStep(stepNumber() - 1),
    "step-next": () =>
      stepNumber() < STEPS.length
        ? openStep(stepNumber() + 1)
        : settings.go({ view: "sentence" }, ["text", "lesson"]),
    sweep: () => {
      const waiting = [...scene.positions];
      play(() => (waiting.length ? { slide: waiting.shift() ?? null } : null), BEAT.slide);
    },
    undrag: () => change({ drag: null }),
    climb: () => {
      let left = GRADIENT_STEPS;
      play(() => {
        if (!left-- || !rampOf(scene).slope) return null;
        trail.push(scene.location);
        return { at: afterAStep(scene), pointer: null };
      }, BEAT.step);
    },
    "start-near": () => change({ at: null, pointer: null }),
    "start-far": () => change({ at: "far", pointer: null }),
    "ask-pointer": () => change({ at: null, pointer: "on" }),
  };
  for (const [id, act] of Object.entries(actions)) byId(id, HTMLButtonElement).onclick = act;
  onButton("total", ({ value }) => {
    const number = STEPS.findIndex((step) => step.drags === "dynamic") + 1;
    openStep(number, { filter: value });
    stepButtons[number - 1].focus({ preventScroll: true });
  });
  addEventListener("keydown", (event) => {
    if (settings.text("lesson") || view.hidden) return;
    const way = freeArrow(event);
    if (way) openStep(stepNumber() + way);
  });

  /** The parts that a drag or a slide does not change. */
  function drawStep() {
    const { step, trace, picked, filter } = scene;
    const number = stepNumber();
    stepButtons.forEach((button, place) => {
      withAttributes(button, { "aria-current": place + 1 === number ? "step" : null });
    });
    withAttributes(byId("step-back", HTMLElement), { "aria-disabled": number === 1 });
    put("step-next", number < STEPS.length ? "Next" : "Reasons");
    put("step-title", step.title);
    put("prose", ...withTerms(step.prose(scene)));
    const names = step.isOneTap ? ["tap", "", "score"] : ["taps", "filter", "activation"];
    put("row-names", ...["words", "vectors", ...names].map((name) => element("span", {}, name)));
    show("scene", !step.addsUp);
    show("total", Boolean(step.addsUp));
    filters.replaceChildren(new Option(`${filter}, chosen for you`, ""), ...filterOptions(trace));
    if (picked !== null) filters.options[0].text = "Choose one for me";
    filters.value = String(picked ?? "");
    spacings.forEach((button, place) => {
      const { activation } = trace.passes[filter].dilated(place + 1);
      button.replaceChildren(element("b", {}, `${place + 1}:`), ` ${activation.toFixed(2)}`);
    });
    show("sweep", !step.drags && !step.dilates);
    show("spacings", Boolean(step.dilates));
    show("undrag", Boolean(step.drags && !step.learns));
    show("learning", Boolean(step.learns));
  }

  /** @param {Trace} whole */
  return (whole) => {
    const before = scene;
    scene = sceneOf(whole, STEPS[stepNumber() - 1], settings);
    const { step, trace, filter, picked } = scene;
    const isSame = before?.step === step && before.trace === trace && before.filter === filter;
    if (!isSame) trail = [];
    if (!isSame || before.picked !== picked) drawStep();
    put("remark", remarksOn(scene));
    if (step.addsUp) {
      drawEffects(trace);
      put("panel", ...chancesPanel(trace));
      return;
    }
    show("ask-pointer", Boolean(scene.own.filter.taps[scene.tap].pointer));
    spacings.forEach((button, place) => {
      button.ariaPressed = String(place + 1 === scene.dilation);
    });
    put("readout", ...readoutOf(scene));
    const panel = step.learns ? learningPanel : step.isOneTap ? productPanel : sumPanel;
    put("panel", ...panel(scene));
    if (step.learns) stage.draw(scene, (now, slots) => scoreLine(now, slots, trail));
    else stage.draw(scene, step.isOneTap ? scoreBars : activationLine);
  };
}
