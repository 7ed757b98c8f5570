// What is drawn under the taps: one tap's score for each word, a filter's activation, or the slope
// that a tap can climb.

import { pointerShares } from "../model/network.js";
import { clamped, rounded } from "../model/numbers.js";
import {
  blendOf,
  counted,
  element,
  percent,
  shape,
  signed,
  withTerms,
  wordAt,
} from "../views/elements.js";
import { ROWS } from "./stage.js";

/** @import { FilterPass } from "../model/network.js" */
/** @import { Scene } from "./scene.js" */
/** @import { Slots } from "./stage.js" */

/** Pixels from the top for a score of the scene's tap. @param {Scene} scene @param {Slots} slots */
function scoreScale({ tapScores }, { places }) {
  const scores = places.map((token) => tapScores[token] ?? 0);
  const [low, high] = [Math.min(0, ...scores), Math.max(1, ...scores)];
  const [top, bottom] = [ROWS.filter + 8, ROWS.base - 14];
  return (/** @type {number} */ score) => bottom - ((score - low) / (high - low)) * (bottom - top);
}

/** @param {Scene} scene @param {Slots} slots */
export function scoreBars(scene, slots) {
  const y = scoreScale(scene, slots);
  const bars = slots.places.flatMap((token) => {
    const score = scene.tapScores[token];
    if (score === undefined) return [];
    const [x, top] = [slots.x(token), Math.min(y(score), y(0))];
    const opacity = token === scene.location ? 1 : 0.35;
    const height = Math.max(1, Math.abs(y(score) - y(0)));
    const label = { class: "figure centred", x, y: score < 0 ? top + height + 14 : top - 5 };
    return [
      shape("rect", { class: "dot", opacity, x: x - 11, y: top, width: 22, height, rx: 2 }),
      shape("text", label, signed(score)),
    ];
  });
  return [shape("path", { class: "axis", d: `M0,${y(0)}H${slots.width}` }), ...bars];
}

/** The red line, with the filter's place on it, and its peak. @param {Scene} scene @param {Slots} slots */
export function activationLine({ own, pass, positions, position, anchor }, slots) {
  const highest = Math.max(1, own.activation, pass.activation);
  const top = ROWS.under + 30;
  /** @param {number} at a position @param {FilterPass} of */
  const point = (at, of = pass) => ({
    cx: slots.x(at + of.filter.taps[anchor].spacing),
    cy: ROWS.base - (of.activations[at - of.firstPosition] / highest) * (ROWS.base - top),
  });
  /** @param {FilterPass} of */
  const line = (of) => `M${positions.map((at) => Object.values(point(at, of))).join("L")}`;
  const here = point(position);
  const ends = [positions[positions.length - 1], positions[0]].map((at) => point(at).cx);
  const marks = [
    shape("path", { class: "axis", d: `M0,${ROWS.base}H${slots.width}` }),
    shape("path", {
      class: "red",
      opacity: 0.12,
      d: `${line(pass)}L${ends[0]},${ROWS.base}H${ends[1]}Z`,
    }),
    ...(pass === own ? [] : [shape("path", { class: "activation guide", d: line(own) })]),
    shape("path", { class: "activation", d: line(pass) }),
    shape("path", { class: "axis guide", d: `M${here.cx},${ROWS.under}V${here.cy}` }),
    shape("circle", { class: "red", ...here, r: 6 }),
  ];
  const peak = pass.firstPosition + pass.peak;
  if (!pass.activation || !positions.includes(peak)) return marks;
  const { cx, cy } = point(peak);
  const [dx, end] = cx < slots.width - 170 ? [14, "start"] : [-14, "end"];
  const label = { class: "note", x: cx, dx, y: cy - 6, "text-anchor": end };
  const ring = shape("circle", { class: "activation", cx, cy, r: 10 });
  return [...marks, ring, shape("text", label, `${pass.activation.toFixed(2)}, the highest`)];
}

const STRIDE = 0.1; // words. The paper's is 0.001, which nobody would want to watch.

/**
 * The ramp that the tap is on, between two tokens. On a word, it is the steeper way up, and the
 * slope is 0 if both ways lead down.
 * @param {Scene} scene
 */
export function rampOf({ location, tapScores, first, last }) {
  /** @param {number} token */
  const from = (token) => {
    const scores = [token, token + 1].map((each) => rounded(tapScores[each] ?? 0, 2));
    const score = scores[0] + (location - token) * (scores[1] - scores[0]);
    return { token, scores, score, slope: scores[1] - scores[0] };
  };
  const right = from(Math.floor(location));
  if (!Number.isInteger(location)) return right;
  const left = from(location - 1);
  const [up, down] = [location < last ? right.slope : 0, location > first ? -left.slope : 0];
  if (Math.max(up, down) <= 0) return { ...right, slope: 0 };
  return up >= down ? right : left;
}

/** Eq. 9: only the slope's sign counts. A step ends early on a word. @param {Scene} scene */
export function afterAStep(scene) {
  const { token, slope } = rampOf(scene);
  return rounded(clamped(scene.location + STRIDE * Math.sign(slope), token, token + 1), 2);
}

/** Where the slope leads, in words. @param {Scene} scene */
export function outlookOf(scene) {
  const { location, bestWord, typed } = scene;
  const { slope } = rampOf(scene);
  const best = wordAt(typed.words, bestWord, 16);
  if (slope) return `Uphill is to the ${slope > 0 ? "right" : "left"}`;
  if (location === bestWord) return `At the top, on ${best}`;
  return `Stuck, ${counted(rounded(Math.abs(location - bestWord), 1), "word")} from ${best}`;
}

/**
 * @param {Scene} scene @param {Slots} slots @param {number[]} trail where steps have taken the tap
 */
export function scoreLine(scene, slots, trail) {
  const { tapScores, location } = scene;
  const y = scoreScale(scene, slots);
  /** @param {number} at */
  const point = (at) => {
    const { score } = rampOf({ ...scene, location: at });
    return { cx: slots.x(at), cy: y(score) };
  };
  const corners = slots.places.map((token) => [slots.x(token), y(tapScores[token] ?? 0)]);
  const { token, slope } = rampOf(scene);
  const here = point(location);
  const ramp = [token, token + 1].map((at) => Object.values(point(at)));
  const side = (slope > 0 && here.cx > 110) || here.cx > slots.width - 110 ? -1 : 1;
  const anchor = side < 0 ? "end" : "start";
  const label = { x: here.cx + 14 * side, y: here.cy - 8, "text-anchor": anchor };
  return [
    ...(scene.showsPointer ? pointerColumns(scene, slots) : []),
    shape("path", { class: "axis", d: `M0,${y(0)}H${slots.width}` }),
    shape("path", { class: "ink", d: `M${corners.join("L")}` }),
    ...(slope ? [shape("path", { class: "ink", "stroke-width": 4, d: `M${ramp.join("L")}` })] : []),
    ...trail.map((at) => shape("circle", { class: "dot", ...point(at), r: 4 })),
    shape("path", { class: "axis guide", d: `M${here.cx},${ROWS.tap + 16}V${here.cy}` }),
    shape("circle", { class: "dot", ...here, r: 7 }),
    shape("text", { class: "note", ...label }, slope ? `slope ${signed(slope, 2)}` : "no way up"),
  ];
}

/** How much the pointer wants each place in its reach. @param {Scene} scene @param {Slots} slots */
function pointerColumns({ own, taps, tap, trace, first, last }, slots) {
  const { pointer, spacing } = own.filter.taps[tap];
  if (!pointer) return [];
  const shares = pointerShares(pointer, taps[tap].base, Math.sign(spacing), trace.project);
  return shares
    .filter(({ token }) => token >= first && token <= last)
    .flatMap(({ token, share: part }) => {
      const { x, width } = slots.box(token);
      const height = Math.max(3, part * (ROWS.base - 14 - ROWS.filter));
      const label = { class: "note centred", x: slots.x(token), y: ROWS.base + 5 };
      return [
        shape("rect", { class: "dot", opacity: 0.3, x, width, y: ROWS.base - 12 - height, height }),
        shape("text", label, percent(part)),
      ];
    });
}

/** Eq. 5, 6 and 9 in the scene's own numbers. @param {Scene} scene */
export function learningPanel(scene) {
  const { location, typed, own, tap } = scene;
  const { token, scores, score, slope } = rampOf(scene);
  const [one, other] = scores.map((each) => `(${signed(each, 2)})`);
  const weights = [token + 1 - location, location - token].map((each) => each.toFixed(2));
  /** @param {string} prose @param {string} sum */
  const line = (prose, sum) => [
    element("p", {}, ...withTerms(prose)),
    element("p", { class: "equation" }, sum),
  ];
  const ending = own.filter.taps[tap].pointer
    ? "So the paper's taps get stuck on the nearest bump. This model departs from it: a " +
      "**pointer** weighs every word in reach at once, and puts the tap at their average place."
    : "So a tap gets stuck on the nearest bump, and never learns of a better word further off.";
  return [
    element("h3", {}, "Three of the paper's equations"),
    ...line("**Eq. 6** weighs the two nearest words.", blendOf(location, typed.words, 14)),
    ...line(
      "**Eq. 5** blends them, and so their scores.",
      `${weights[0]}×${one} + ${weights[1]}×${other} = ${signed(score, 2)}`,
    ),
    ...line(
      "The **slope** is their difference. No other word has any part in it.",
      slope ? `${other} − ${one} = ${signed(slope, 2)}` : "Neither way leads up: 0",
    ),
    ...line(
      "**Eq. 9** keeps only the slope's sign.",
      `a step is ${STRIDE} × (${signed(Math.sign(slope), 0)}) words`,
    ),
    element("p", {}, ...withTerms(ending)),
  ];
}
