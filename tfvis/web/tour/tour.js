// The Tour view: its steps, its controls, and the figures that follow a drag.

import { clamped, range, rounded } from "../model/numbers.js";
import { filterOptions } from "../sentence/sentence.js";
import { byId, element, put, show, withAttributes, withTerms } from "../view/elements.js";
import { freeArrow } from "../view/lesson.js";
import { afterAStep, farStart, learningPanel, rampOf, scoreLine } from "./learning.js";
import { productPanel, sumPanel } from "./panels.js";
import { activationLine, scoreBars } from "./plots.js";
import { readoutOf } from "./readout.js";
import { peakOf, readsAWord, sceneOf, WIDEST_SPACING } from "./scene.js";
import { calm, Stage } from "./stage.js";
import { remarksOn, STEPS } from "./steps.js";
import { chancesPanel, effectTable } from "./total.js";

/** @import { Trace } from "../explain/trace.js" */
/** @import { Changes, Settings } from "../view/address.js" */
/** @import { Scene } from "./scene.js" */

const GRADIENT_STEPS = 25;
const BEAT = { step: 110, slide: 380 }; // milliseconds
const GAP_WORDS = ["really", "quite", "so", "very", "truly"];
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
    else
      change({
        tap,
        drag: rounded(at - clamped(own.tapsAt(output)[tap].location, first, last), 2) || null,
      });
  }

  const stage = new Stage(slide, drag);
  const stepButtons = STEPS.map(({ title }, place) => {
    const name = element("span", {}, ` ${title}`);
    const button = element(
      "button",
      { "aria-label": `${place + 1} ${title}` },
      String(place + 1),
      name,
    );
    button.onclick = () => openStep(place + 1);
    return button;
  });
  put("steps", ...stepButtons);
  const spacings = range(1, WIDEST_SPACING + 1).map((spacing) => {
    const input = element("input", { type: "radio", name: "dilation", value: spacing });
    input.onchange = () => change({ dilation: spacing, slide: null });
    const peak = element("small", {});
    return { input, peak, label: element("label", {}, input, `${spacing} `, peak) };
  });
  put("spacings", ...spacings.map(({ label }) => label));
  const [filters, taps] = ["tour-filter", "tour-tap"].map((id) => byId(id, HTMLSelectElement));
  const narrow = byId("narrow", HTMLInputElement);
  filters.onchange = () => change({ ...UNMOVED, filter: filters.value || null });
  taps.onchange = () => change({ ...UNMOVED, tap: taps.value });
  narrow.onchange = () => change({ edges: narrow.checked ? "narrow" : null });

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
    widen: () => change({ ...UNMOVED, text: widened(scene) }),
    climb: () => {
      let left = GRADIENT_STEPS;
      play(() => {
        if (!left-- || !rampOf(scene).slope) return null;
        trail.push(scene.location);
        return { at: afterAStep(scene), pointer: null };
      }, BEAT.step);
    },
    "start-near": () => change({ at: null, pointer: null }),
    "start-far": () => change({ at: farStart(scene), pointer: null }),
    "ask-pointer": () => change({ at: rounded(scene.undragged, 2), pointer: "on" }),
  };
  for (const [id, act] of Object.entries(actions)) byId(id, HTMLButtonElement).onclick = act;
  byId("total", HTMLElement).onclick = ({ target }) => {
    const filter = target instanceof Element && target.closest("button")?.value;
    if (!filter) return;
    const number = STEPS.findIndex((step) => step.drags === "dynamic") + 1;
    openStep(number, { filter });
    stepButtons[number - 1].focus({ preventScroll: true });
  };
  addEventListener("keydown", (event) => {
    if (settings.text("lesson") || view.hidden) return;
    const way = freeArrow(event);
    if (way) openStep(stepNumber() + way);
  });

  /** The parts that a drag or a slide does not change. */
  function drawStep() {
    const { step, trace, own, picked, filter } = scene;
    const number = stepNumber();
    stepButtons.forEach((button, place) => {
      withAttributes(button, { "aria-current": place + 1 === number ? "step" : null });
    });
    withAttributes(byId("step-back", HTMLElement), { "aria-disabled": number === 1 });
    put("step-next", number < STEPS.length ? "Next" : "Reasons");
    put("step-title", step.title);
    put("prose", ...withTerms(step.prose(scene)));
    const lowest = step.isOneTap ? "score" : "activation";
    const names = [
      "words",
      "vectors",
      step.isOneTap ? "tap" : "taps",
      step.isOneTap ? "" : "filter",
      lowest,
    ];
    put("row-names", ...names.map((name) => element("span", {}, name)));
    show("scene", !step.addsUp);
    show("total", Boolean(step.addsUp));
    filters.replaceChildren(new Option(`${filter}, chosen for you`, ""), ...filterOptions(trace));
    if (picked !== null) filters.options[0].text = "Choose one for me";
    filters.value = String(picked ?? "");
    taps.replaceChildren(
      ...own.filter.taps.map(
        ({ kind }, tap) => new Option(step.drags ? `${tap}, ${kind}` : `${tap}`, `${tap}`),
      ),
    );
    if (!step.dilates) return;
    spacings.forEach(({ peak }, place) => {
      peak.textContent = peakOf(trace.passes[filter].dilated(place + 1));
    });
  }

  function drawControls() {
    const { step, own, tap, dilation } = scene;
    const shown = {
      sweep: !step.drags && !step.dilates,
      "narrow-label": step.hasEdges,
      dilation: step.dilates,
      undrag: step.drags && !step.learns,
      widen: step.drags === "dynamic" && !step.learns && widened(scene),
      learning: step.learns,
      "ask-pointer": own.filter.taps[tap].pointer,
      "tap-label": step.isOneTap,
    };
    for (const [id, isShown] of Object.entries(shown)) show(id, Boolean(isShown));
    taps.value = String(tap);
    narrow.checked = settings.text("edges") === "narrow";
    Object.assign(spacings[dilation - 1].input, { checked: true });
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
      put("total", ...effectTable(trace));
      put("panel", ...chancesPanel(trace));
      return;
    }
    drawControls();
    put("readout", ...readoutOf(scene));
    const panel = step.learns ? learningPanel : step.isOneTap ? productPanel : sumPanel;
    put("panel", ...panel(scene));
    if (step.learns) stage.draw(scene, (now, slots) => scoreLine(now, slots, trail));
    else stage.draw(scene, step.isOneTap ? scoreBars : activationLine);
  };
}

/**
 * The text with one more word between the filter and what its dynamic tap fetches, if it does.
 * @param {Scene} scene
 */
function widened({ own, output, tap, anchor, typed }) {
  const taps = own.tapsAt(output);
  const words = [taps[tap], taps[anchor]];
  const isPair = tap !== anchor && words.every((each) => readsAWord(each, typed));
  if (!isPair || taps[tap].kind !== "dynamic") return null;
  const [later] = typed.withVerbs([Math.round(Math.max(...words.map((each) => each.location)))]);
  const { start } = typed.located[later];
  const word = GAP_WORDS.find((each) => !typed.tokens.includes(each)) ?? GAP_WORDS[0];
  return `${typed.text.slice(0, start)}${word} ${typed.text.slice(start)}`;
}
