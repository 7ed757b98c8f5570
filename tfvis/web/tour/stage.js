// The tour's picture: words, their vectors, taps that can be dragged, and a filter that slides.

import { clamped, interpolated, range, sum } from "../model/numbers.js";
import {
  blendOf,
  byId,
  clipped,
  element,
  percent,
  shape,
  signed,
  withAttributes,
  wordAt,
} from "../views/elements.js";

/** @import { Scene } from "./scene.js" */

/** Pixels from the stage's top. */
export const ROWS = { vector: 30, wire: 78, tap: 128, filter: 168, under: 204, base: 296 };
const HEIGHT = 304;
const LEAST_SLOT_WIDTH = 42; // pixels, so that half a word is an easy drag for a finger
const MOST_STRETCH = 2;
const VECTOR_HALF_WIDTH = 8; // pixels
const ruler = document.createElement("canvas").getContext("2d");

/** Each token's slot is as wide as its word needs. A position between two lies between them. */
export class Slots {
  /** @param {Scene} scene @param {number} room pixels to fill */
  constructor({ typed, first, last }, room) {
    this.first = first;
    this.places = range(first, last + 1);
    this.words = this.places.map((token) => clipped(typed.words[token] ?? "", 16));
    this.fontSize = room < 500 ? 14 : 16;
    if (ruler) ruler.font = `600 ${this.fontSize}px sans-serif`;
    const needed = this.words.map((word) =>
      Math.max(LEAST_SLOT_WIDTH, 8 + (ruler?.measureText(word).width ?? 0)),
    );
    const stretch = clamped(room / sum(needed), 1, MOST_STRETCH);
    this.widths = needed.map((width) => width * stretch);
    this.width = Math.floor(sum(this.widths));
    this.middles = this.widths.map((width, slot) => sum(this.widths.slice(0, slot)) + width / 2);
  }

  /** Pixels from the left. @param {number} position */
  x(position) {
    return interpolated(position, this.places, this.middles);
  }

  /** The other way round. @param {number} x */
  position(x) {
    return interpolated(x, this.middles, this.places);
  }

  /** A token's word and vectors, as a rectangle. @param {number} token */
  box(token) {
    const width = this.widths[token - this.first] - 4;
    return { x: this.x(token) - width / 2, y: 1, width, height: ROWS.wire - 1, rx: 7 };
  }
}

/** The words, each over its two vectors. @param {Scene} scene @param {Slots} slots */
function wordRow({ trace: { model, rows, known } }, slots) {
  return slots.places.flatMap((token, slot) => {
    const x = slots.x(token);
    if (!(token in rows)) {
      const zeros = shape("path", { class: "axis", d: `M${x},${ROWS.vector}V${ROWS.wire - 4}` });
      return [shape("text", { class: "figure unknown centred", x, y: 20 }, "pad"), zeros];
    }
    const vectors = model.vectors(rows[token]);
    const scale =
      VECTOR_HALF_WIDTH / (Math.max(...vectors.flatMap((v) => [...v]).map(Math.abs)) || 1);
    const pitch = (ROWS.wire - 4 - ROWS.vector) / model.dimensions;
    const bars = vectors.flatMap((vector, table) =>
      [...vector].map((value, at) => {
        const axis = x + (2 * table - 1) * (VECTOR_HALF_WIDTH + 1);
        return `M${axis.toFixed(1)},${(ROWS.vector + at * pitch).toFixed(2)}h${(value * scale).toFixed(1)}`;
      }),
    );
    return [
      shape(
        "text",
        { class: `centred ${known[token] ? "word" : "unknown"}`, x, y: 21 },
        slots.words[slot],
      ),
      shape("path", { class: "ink", d: bars.join(""), "stroke-width": Math.max(0.6, pitch) }),
    ];
  });
}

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
    { class: "drawn", "aria-hidden": true, height: HEIGHT },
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
  #describe({ step, typed, taps, tap: chosen, anchor, positions, position, first, last }) {
    this.#body.hidden = Boolean(step.isOneTap);
    withAttributes(this.#body, {
      "aria-label": "Slide the filter",
      "aria-valuemin": positions[0],
      "aria-valuemax": positions[positions.length - 1],
      "aria-valuenow": position,
      "aria-valuetext": `tap ${anchor} at ${wordAt(typed.words, taps[anchor].base)}`,
    });
    this.#body.replaceChildren(...taps.map(({ score }) => element("span", {}, signed(score))));
    for (const tap of range(this.#handles.length, taps.length)) this.#addHandle(tap);
    this.#handles.forEach((handle, tap) => {
      handle.hidden = !(tap in taps) || (Boolean(step.isOneTap) && tap !== chosen);
      if (handle.hidden) return;
      const { kind, location } = taps[tap];
      const moves = Boolean(step.drags || step.isOneTap);
      const look = step.drags ? kind : "fixed";
      handle.className = `tap ${look}${moves && tap === chosen ? " chosen" : ""}`;
      withAttributes(handle, {
        role: "slider",
        "aria-label": `Drag tap ${tap} (${look})`,
        "aria-valuemin": first,
        "aria-valuemax": last,
        "aria-valuenow": clamped(location, first, last).toFixed(2),
        "aria-valuetext": blendOf(location, typed.words),
      });
      handle.inert = !moves;
    });
  }

  /** @param {number} tap */
  #addHandle(tap) {
    const handle = element("div", { tabindex: 0 }, String(tap));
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
    this.#body.style.cssText = `left:${left}px;width:${width}px;top:${ROWS.filter}px`;

    pose.forEach(({ base, location }, tap) => {
      if (step.isOneTap && tap !== chosen) return;
      const isChosen = tap === chosen && Boolean(step.drags || step.isOneTap);
      const strength = isChosen ? 1 : 0.25 + (0.75 * Math.abs(taps[tap].score)) / strongest;
      // A tap that has wandered far into the padding waits at the edge.
      const x = slots.x(step.drags ? clamped(location, first, last) : location);
      const cell = `left:${slots.x(base) - CELL / 2 - left}px;--strength:${strength}`;
      this.#body.children[tap].setAttribute("style", cell);
      this.#handles[tap].style.cssText = `left:${x}px;top:${ROWS.tap}px;--strength:${strength}`;
      if (!step.isOneTap)
        wires.push(wire(x, ROWS.tap + 14, slots.x(base), ROWS.filter, 2, strength));
      for (const token of [Math.floor(location), Math.floor(location) + 1]) {
        const weight = 1 - Math.abs(location - token);
        if (weight < 0.005 || token < first || token > last) continue;
        wires.push(wire(slots.x(token), ROWS.wire, x, ROWS.tap - 14, 0.5 + 6 * weight, strength));
        const wash = { class: "dot", opacity: 0.3 * weight * strength ** 2 };
        if (token in typed.words) lit.push(shape("rect", { ...wash, ...slots.box(token) }));
        if (!isChosen || !step.drags) continue;
        const [dx, end] = token <= location ? [-7, "end"] : [7, "start"];
        const label = {
          class: "note",
          x: slots.x(token),
          dx,
          y: ROWS.wire + 15,
          "text-anchor": end,
        };
        wires.push(shape("text", label, percent(weight)));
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

/** An S from one point down to another. @param {number[]} figures its ends, width and opacity */
function wire(...figures) {
  const [x1, y1, x2, y2, width, opacity] = figures;
  const d = `M${x1},${y1}C${x1},${(y1 + y2) / 2} ${x2},${(y1 + y2) / 2} ${x2},${y2}`;
  return shape("path", { class: "wire", d, opacity, "stroke-width": width });
}
