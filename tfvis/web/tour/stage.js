// The tour's picture: words, their vectors, taps that can be dragged, and a filter that slides.

import { clamped, range } from "../model/numbers.js";
import { byId, element, shape, withAttributes } from "../view/elements.js";
import { blendOf, percent, signed, wordAt } from "../view/words.js";
import { ROWS, Slots, wordRow } from "./slots.js";

/** @import { Scene } from "./scene.js" */
/** @typedef {{base: number, location: number}[]} Pose where each tap is drawn */
/** @typedef {(scene: Scene, slots: Slots) => SVGElement[]} Plot */

const GLIDE = 450; // milliseconds
const CELL = 40; // pixels, the width of a tap's place in the filter
const KEY_WAYS = new Map(
  Object.entries({ ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 }),
);
export const calm = matchMedia("(prefers-reduced-motion: reduce)");

export class Stage {
  #scroller = byId("stage", HTMLElement);
  #layers = {
    lit: shape("g", {}),
    words: shape("g", {}),
    plot: shape("g", {}),
    wires: shape("g", {}),
  };
  #picture = shape(
    "svg",
    { "aria-hidden": true, height: ROWS.end },
    ...Object.values(this.#layers),
  );
  #body = element("div", { class: "filter", role: "slider", tabindex: 0 });
  #floor = element("div", { class: "floor" }, this.#picture, this.#body);
  /** @type {HTMLElement[]} */
  #handles = [];
  /** @type {{scene: Scene, slots: Slots, plot: Plot, room: number} | undefined} */
  #drawn;
  /** @type {Pose} */
  #pose = [];
  #frame = 0;
  #isHeld = false;
  #onDrag;

  /**
   * @param {(position: number) => void} onSlide
   * @param {(tap: number, location: number) => void} onDrag
   */
  constructor(onSlide, onDrag) {
    this.#onDrag = onDrag;
    this.#scroller.append(this.#floor);
    // The filter is held by its anchor's place, which is always on the stage.
    this.#movable(
      this.#body,
      (scene) => ({ at: scene.taps[scene.anchor].base, stride: 1 }),
      (at, { taps, anchor, position }) => onSlide(position + Math.round(at) - taps[anchor].base),
    );
    new ResizeObserver(() => {
      const drawn = this.#drawn;
      const room = this.#scroller.clientWidth;
      if (drawn && room && room !== drawn.room) this.draw(drawn.scene, drawn.plot);
    }).observe(this.#scroller);
  }

  /** @param {Scene} scene @param {Plot} plot what goes under the filter */
  draw(scene, plot) {
    const before = this.#drawn;
    const room = this.#scroller.clientWidth;
    const isSameRow =
      before?.scene.typed === scene.typed &&
      [before.scene.first, before.scene.last, before.room].join() ===
        [scene.first, scene.last, room].join();
    const slots = isSameRow ? before.slots : new Slots(scene, room);
    this.#drawn = { scene, slots, plot, room };
    if (!isSameRow) {
      this.#floor.style.width = `${slots.width}px`;
      withAttributes(this.#picture, { width: slots.width, "font-size": slots.fontSize });
      this.#layers.words.replaceChildren(...wordRow(scene, slots));
    }
    this.#layers.plot.replaceChildren(...plot(scene, slots));
    this.#describe(scene);

    const was = before?.scene;
    const isNewStep = was?.step !== scene.step;
    const isNewPicture = isNewStep || was.typed !== scene.typed || was.dilation !== scene.dilation;
    const regular = scene.taps.map(({ base }) => ({ base, location: base }));
    const glides = was && isNewPicture && !calm.matches;
    this.#glide(glides ? (was.filter === scene.filter ? this.#pose : regular) : null, scene, slots);
    if (!this.#isHeld) this.#keepInView(scene, slots, isNewPicture || !isSameRow);
  }

  /** @param {Pose | null} from @param {Scene} scene @param {Slots} slots */
  #glide(from, scene, slots) {
    cancelAnimationFrame(this.#frame);
    const started = performance.now();
    const advance = () => {
      const left = from ? (1 - Math.min(1, (performance.now() - started) / GLIDE)) ** 3 : 0;
      this.#pose = scene.taps.map(({ base, location }, tap) => ({
        base: base + left * ((from?.[tap].base ?? 0) - base),
        location: location + left * ((from?.[tap].location ?? 0) - location),
      }));
      this.#place(scene, slots);
      if (left) this.#frame = requestAnimationFrame(advance);
    };
    advance();
  }

  /** What the filter and the taps are, for eyes and for a screen reader. @param {Scene} scene */
  #describe({ step, typed, taps, tap: chosen, anchor, positions, position, first, last, sums }) {
    this.#body.hidden = Boolean(step.isOneTap);
    withAttributes(this.#body, {
      "aria-label": "Slide the filter",
      "aria-valuemin": positions[0],
      "aria-valuemax": positions[positions.length - 1],
      "aria-valuenow": position,
      "aria-valuetext": `tap ${anchor} at ${wordAt(typed.words, taps[anchor].base)}`,
    });
    this.#body.replaceChildren(...sums.scores.map((score) => element("span", {}, signed(score))));
    for (const tap of range(this.#handles.length, taps.length)) this.#addHandle(tap);
    this.#handles.forEach((handle, tap) => {
      handle.hidden = !(tap in taps) || (Boolean(step.isOneTap) && tap !== chosen);
      if (handle.hidden) return;
      const { kind, location } = taps[tap];
      const moves = Boolean(step.drags || step.isOneTap);
      const look = step.drags ? kind : "fixed";
      /** @param {string | number} value */
      const ifMoving = (value) => (moves ? value : null);
      withAttributes(handle, {
        class: `tap ${look}${moves && tap === chosen ? " chosen" : ""}`,
        role: ifMoving("slider"),
        tabindex: ifMoving(0),
        "aria-hidden": moves ? null : true,
        "aria-label": ifMoving(`Drag tap ${tap}${step.drags ? ` (${kind})` : ""}`),
        "aria-valuemin": ifMoving(first),
        "aria-valuemax": ifMoving(last),
        "aria-valuenow": ifMoving(clamped(location, first, last).toFixed(2)),
        "aria-valuetext": ifMoving(blendOf(location, typed.words)),
      });
    });
  }

  /** @param {number} tap */
  #addHandle(tap) {
    const handle = element("div", {}, String(tap));
    this.#handles.push(handle);
    this.#floor.append(handle);
    this.#movable(
      handle,
      ({ taps, first, last, step }) => ({
        at: clamped(taps[tap].location, first, last),
        stride: step.drags ? 0.1 : 1,
      }),
      (at) => this.#onDrag(tap, at),
    );
  }

  /** Draws the taps, their wires and the filter at the pose. @param {Scene} scene @param {Slots} slots */
  #place({ step, taps, tap: chosen, typed, first, last }, slots) {
    const pose = this.#pose;
    const strongest = Math.max(1, ...taps.map(({ score }) => Math.abs(score)));
    /** @type {SVGElement[]} */
    const lit = [];
    /** @type {SVGElement[]} */
    const wires = [];
    const left = slots.x(pose[0].base) - CELL / 2;
    const width = slots.x(pose[pose.length - 1].base) + CELL / 2 - left;
    Object.assign(this.#body.style, {
      left: `${left}px`,
      width: `${width}px`,
      top: `${ROWS.filter}px`,
    });

    pose.forEach(({ base, location }, tap) => {
      if (step.isOneTap && tap !== chosen) return;
      const isChosen = tap === chosen && Boolean(step.drags || step.isOneTap);
      const strength = isChosen ? 1 : 0.25 + (0.75 * Math.abs(taps[tap].score)) / strongest;
      // A tap that has wandered far into the padding waits at the edge.
      const isBeyond = Math.abs(location - clamped(location, first, last)) > 0.5;
      const x = slots.x(step.drags ? clamped(location, first, last) : location);
      const cell = this.#body.children[tap];
      withAttributes(cell, {
        style: `left:${slots.x(base) - CELL / 2 - left}px;--strength:${strength}`,
      });
      withAttributes(this.#handles[tap], {
        style: `left:${x}px;top:${ROWS.tap}px;--strength:${strength}`,
      });
      if (!step.isOneTap) {
        const d = curveBetween(x, ROWS.tap + 14, slots.x(base), ROWS.filter);
        wires.push(shape("path", { class: "wire", d, opacity: strength, "stroke-width": 2 }));
      }
      for (const token of isBeyond ? [] : [Math.floor(location), Math.floor(location) + 1]) {
        const weight = 1 - Math.abs(location - token);
        if (weight < 0.005 || token < first || token > last) continue;
        const d = curveBetween(slots.x(token), ROWS.wire, x, ROWS.tap - 14);
        wires.push(
          shape("path", { class: "wire", d, opacity: strength, "stroke-width": 0.5 + 6 * weight }),
        );
        if (token in typed.words) {
          lit.push(
            shape("rect", { class: "lit", ...slots.box(token), opacity: weight * strength ** 2 }),
          );
        }
        if (!isChosen || !step.drags) continue;
        const side = token <= location ? -1 : 1;
        const place = { x: slots.x(token) + 7 * side, y: ROWS.wire + 15 };
        const anchor = side < 0 ? "end" : "start";
        wires.push(
          shape("text", { class: "share", ...place, "text-anchor": anchor }, percent(weight)),
        );
      }
    });
    this.#layers.lit.replaceChildren(...lit);
    this.#layers.wires.replaceChildren(...wires);
  }

  /**
   * On a narrow screen the stage scrolls. A new picture is centred on what matters in it.
   * @param {Scene} scene @param {Slots} slots @param {boolean} isNew
   */
  #keepInView({ step, taps, tap, anchor, first, last }, slots, isNew) {
    const scroller = this.#scroller;
    const room = this.#drawn?.room ?? 0;
    if (slots.width <= room) return;
    const followsTap = (step.drags || step.isOneTap) && document.activeElement !== this.#body;
    const [main, other] = [followsTap ? tap : anchor, anchor].map((each) =>
      slots.x(clamped(taps[each].location, first, last)),
    );
    const wanted = isNew ? (main + other - room) / 2 : scroller.scrollLeft;
    const margin = step.learns ? 2 * CELL : 0.8 * CELL;
    scroller.scrollLeft = clamped(wanted, main + margin - room, main - margin);
  }

  /**
   * Lets a mouse, a finger or the arrow keys move something along the sentence.
   * @param {HTMLElement} thing @param {(scene: Scene) => {at: number, stride: number}} stateOf
   * @param {(at: number, scene: Scene) => void} moveTo
   */
  #movable(thing, stateOf, moveTo) {
    /** @param {PointerEvent} event */
    const across = (event) => event.clientX - this.#floor.getBoundingClientRect().left;
    thing.onpointerdown = (down) => {
      if (!this.#drawn || down.button) return;
      const { scene, slots } = this.#drawn;
      const grip = across(down) - slots.x(stateOf(scene).at);
      this.#isHeld = true;
      thing.setPointerCapture(down.pointerId);
      thing.onpointermove = (event) => {
        const now = this.#drawn;
        if (now) moveTo(now.slots.position(across(event) - grip), now.scene);
      };
      thing.onlostpointercapture = () => {
        thing.onpointermove = null;
        this.#isHeld = false;
      };
      moveTo(stateOf(scene).at, scene);
    };
    thing.onkeydown = (event) => {
      if (!this.#drawn || event.altKey || event.ctrlKey || event.metaKey) return;
      const { scene } = this.#drawn;
      const { at, stride } = stateOf(scene);
      const way = KEY_WAYS.get(event.key);
      const ends = new Map(Object.entries({ Home: scene.first, End: scene.last }));
      const to = way ? at + way * (event.shiftKey ? 1 : stride) : ends.get(event.key);
      if (to === undefined) return;
      event.preventDefault();
      moveTo(to, scene);
    };
  }
}

/** An S from one point down to another. @param {number[]} ends */
function curveBetween(...ends) {
  const [x1, y1, x2, y2] = ends;
  return `M${x1},${y1}C${x1},${(y1 + y2) / 2} ${x2},${(y1 + y2) / 2} ${x2},${y2}`;
}
