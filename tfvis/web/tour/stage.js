// The tour's picture: words, their vectors, the taps that read them, and a line under those.
// Two unseen sliders lie over the taps and the filter, for a mouse, a finger and the keyboard.

import { clamped, range } from "../model/numbers.js";
import { blendOf, byId, clipped, put, shape, signed, withAttributes } from "../views/elements.js";

/** @import { Scene } from "./scene.js" */

const SLOT = 76; // a token's width, in the picture's own units
const ROWS = { vector: 30, wire: 78, tap: 128, filter: 168, top: 230, base: 282, height: 304 };
const FITTING_LETTERS = 9;

/** @param {Scene} scene */
export function drawStage(scene) {
  const { step, typed, first, last, location, anchorAtZero, output } = scene;
  const places = range(first, last + 1);
  /** @param {number} place */
  const x = (place) => (place - first + 0.5) * SLOT;
  const frame = { viewBox: `0 0 ${places.length * SLOT} ${ROWS.height}`, "aria-hidden": true };
  const words = places.flatMap((token) => wordMarks(scene, token, x(token)));
  put("picture", shape("svg", frame, ...tapMarks(scene, x), ...words, ...lineMarks(scene, x)));

  const [stage, held] = [byId("stage", HTMLElement), anchorAtZero + output];
  stage.style.setProperty("--slots", String(places.length));
  /** @param {string} id @param {number} value @param {number} stride */
  function placeSlider(id, value, stride) {
    const words = { "aria-valuetext": blendOf(value, typed.words) };
    const slider = withAttributes(byId(id, HTMLInputElement), { min: first, max: last, ...words });
    Object.assign(slider, { step: stride, value });
  }
  placeSlider("drag", location, step.moves ? 0.1 : 1);
  placeSlider("slide", held, 1);

  // On a narrow screen the stage scrolls, to keep what moves in view.
  if (stage.matches(":active")) return;
  const moving = byId("drag", HTMLElement).hidden || stage.querySelector("#slide:focus");
  const at = (x(moving ? held : location) * stage.scrollWidth) / (places.length * SLOT);
  const third = stage.clientWidth / 3;
  stage.scrollLeft = clamped(stage.scrollLeft, at - 2 * third, at - third);
}

/** A word over its two vectors. @param {Scene} scene @param {number} token @param {number} x */
function wordMarks({ trace: { model, rows, known }, typed, first, last }, token, x) {
  if (!(token in rows)) return [shape("text", { class: "unknown", x, y: 21 }, "pad")];
  const word = token === first || token === last ? "…" : clipped(typed.words[token], 16);
  const textLength = word.length > FITTING_LETTERS ? SLOT - 4 : null;
  const look = { class: known[token] ? "word" : "unknown", lengthAdjust: "spacingAndGlyphs" };
  const vectors = model.vectors(rows[token]).map((vector) => [...vector]);
  const scale = 10 / (Math.max(...vectors.flat().map(Math.abs)) || 1);
  const pitch = (ROWS.wire - 4 - ROWS.vector) / model.dimensions;
  const bars = vectors.flatMap((vector, table) =>
    vector.map(
      (value, at) => `M${x + 22 * table - 11},${ROWS.vector + at * pitch}h${value * scale}`,
    ),
  );
  return [
    shape("text", { ...look, x, y: 21, textLength }, word),
    shape("path", { class: "vector", d: bars.join("") }),
  ];
}

/** Each tap, its wires to the words, and its score in the filter. @param {Scene} scene @param {(place: number) => number} x */
function tapMarks({ step, taps, tap: chosen, first, last }, x) {
  const strongest = Math.max(1, ...taps.map(({ score }) => Math.abs(score)));
  return (step.isOneTap ? [taps[chosen]] : taps).map(({ tap, kind, base, location, score }) => {
    const isChosen = tap === chosen && Boolean(step.moves || step.isOneTap);
    const at = x(clamped(location, first, last));
    const marks = [Math.floor(location), Math.floor(location) + 1].flatMap((token) => {
      const weight = 1 - Math.abs(location - token);
      const box = { x: x(token) - SLOT / 2, width: SLOT, height: ROWS.wire, rx: 7 };
      const wash = shape("rect", { class: "wash", ...box, opacity: weight });
      return [wash, wire(x(token), ROWS.wire, at, ROWS.tap - 14, 6 * weight)];
    });
    const rx = step.moves && kind === "dynamic" ? 5 : 14;
    marks.push(
      shape("rect", { class: "tap", x: at - 14, y: ROWS.tap - 14, width: 28, height: 28, rx }),
    );
    marks.push(shape("text", { x: at, y: ROWS.tap + 5 }, isChosen ? "↔" : String(tap)));
    if (!step.isOneTap) {
      const cell = {
        class: "cell",
        x: x(base) - SLOT / 2,
        y: ROWS.filter,
        width: SLOT,
        height: 36,
      };
      marks.push(wire(at, ROWS.tap + 14, x(base), ROWS.filter, 2), shape("rect", cell));
      marks.push(shape("text", { x: x(base), y: ROWS.filter + 23 }, signed(score)));
    }
    const strength = isChosen ? 1 : 0.25 + (0.75 * Math.abs(score)) / strongest;
    return shape(
      "g",
      { class: isChosen ? "chosen" : null, style: `--strength:${strength}` },
      ...marks,
    );
  });
}

/** One tap's score at each place, or the filter's activation. @param {Scene} scene @param {(place: number) => number} x */
function lineMarks(
  { step, pass, output, anchorAtZero, scores, taps, tap, location, first, last },
  x,
) {
  const points = range(first, last + 1).map((place) => {
    const value = step.isOneTap ? scores[place] : pass.activations[place - anchorAtZero];
    return [place, value ?? 0];
  });
  const [here, level] = step.isOneTap
    ? [location, taps[tap].score]
    : [anchorAtZero + output, pass.activations[output]];
  const values = points.map(([, value]) => value);
  const [low, high] = [Math.min(0, ...values), Math.max(1, ...values)];
  const top = step.isOneTap ? ROWS.filter + 8 : ROWS.top;
  /** @param {number} value */
  const y = (value) => ROWS.base - ((value - low) / (high - low)) * (ROWS.base - top);
  const look = step.isOneTap ? "score" : "activation";
  const labels = points.flatMap(([place, value]) => {
    const beside = { x: x(place), y: y(value) + (value < 0 ? 19 : -10) };
    return Math.abs(value) >= 0.05 ? shape("text", beside, signed(value)) : [];
  });
  return [
    shape("path", { class: "axis", d: `M0,${y(0)}H${x(last + 0.5)}` }),
    shape("polyline", {
      class: look,
      points: points.map(([at, value]) => [x(at), y(value)]).join(),
    }),
    shape("circle", { class: look, cx: x(here), cy: y(level), r: 6 }),
    ...labels,
  ];
}

/** An S from one point down to another. @param {number[]} figures its ends and its width */
function wire(...figures) {
  const [x1, y1, x2, y2, width] = figures;
  const d = `M${x1},${y1}C${x1},${(y1 + y2) / 2} ${x2},${(y1 + y2) / 2} ${x2},${y2}`;
  return shape("path", { class: "wire", d, "stroke-width": width });
}
