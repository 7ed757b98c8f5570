// What is drawn under the taps: one tap's score for each word, or a filter's activation.

import { clamped } from "../model/numbers.js";
import { shape } from "../view/elements.js";
import { signed } from "../view/words.js";
import { peakOf } from "./scene.js";
import { ROWS } from "./slots.js";

/** @import { FilterPass } from "../model/network.js" */
/** @import { Scene } from "./scene.js" */
/** @import { Slots } from "./slots.js" */

/** Pixels from the top for a score of the scene's tap. @param {Scene} scene @param {Slots} slots */
export function scoreScale({ tapScores }, { places }) {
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
    const here = token === scene.location ? " here" : "";
    const height = Math.max(1, Math.abs(y(score) - y(0)));
    const label = { class: `figure${here}`, x, y: score < 0 ? top + height + 14 : top - 5 };
    return [
      shape("rect", { class: `bar${here}`, x: x - 11, y: top, width: 22, height, rx: 2 }),
      shape("text", label, signed(score)),
    ];
  });
  return [shape("path", { class: "axis", d: `M0,${y(0)}H${slots.width}` }), ...bars];
}

/** The red line, with the filter's place on it, and its peak. @param {Scene} scene @param {Slots} slots */
export function activationLine({ own, pass, positions, position, anchor, sums }, slots) {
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
    shape("path", { class: "area", d: `${line(pass)}L${ends[0]},${ROWS.base}H${ends[1]}Z` }),
    ...(pass === own ? [] : [shape("path", { class: "activation before", d: line(own) })]),
    shape("path", { class: "activation", d: line(pass) }),
    shape("path", { class: "guide", d: `M${here.cx},${ROWS.under}V${here.cy}` }),
    shape("circle", { class: "now", ...here, r: 6 }),
  ];
  /** @param {{cx: number, cy: number}} at @param {string} text */
  const label = ({ cx, cy }, text) => {
    const isRight = cx < slots.width - 170;
    const place = { x: cx + (isRight ? 14 : -14), y: clamped(cy - 6, 0, ROWS.base - 9) };
    return shape(
      "text",
      { class: "note", ...place, "text-anchor": isRight ? "start" : "end" },
      text,
    );
  };
  const peak = pass.firstPosition + pass.peak;
  const hasPeak = pass.activation > 0 && positions.includes(peak);
  if (hasPeak) {
    marks.push(shape("circle", { class: "peak", ...point(peak), r: 10 }));
    marks.push(label(point(peak), `${peakOf(pass)}, the highest`));
  }
  // Beside the peak there is no room for a second label.
  if (!hasPeak || Math.abs(point(peak).cx - here.cx) > 190)
    marks.push(label(here, sums.activation.toFixed(2)));
  return marks;
}
