// The view's settings, and the lesson, whose slides are sets of them. They live in the address's
// fragment, such as #view=tour&step=4, or in the app.

import { byId, onButton, put, show, withTerms } from "./elements.js";

/** @import { Contents } from "../model/unpack.js" */

/** @typedef {Record<string, string | number | null>} Changes null puts a setting back */

const PAUSE = 150; // milliseconds: browsers refuse an address that changes with every frame

export class Settings {
  #values = new URLSearchParams(location.hash.slice(1));
  #timer = 0;

  /** @param {() => void} onChange @param {typeof writeAddress} store */
  constructor(onChange, store = writeAddress) {
    this.onChange = onChange;
    this.store = store;
    addEventListener("hashchange", () => this.arrive(location.hash.slice(1)));
  }

  /** @param {string} name */
  text(name) {
    return this.#values.get(name);
  }

  /** @param {string} name */
  number(name) {
    const value = Number(this.text(name) || Number.NaN);
    return Number.isFinite(value) ? value : null;
  }

  /** One of `count` whole numbers from `start`. @param {string} name @param {number} count */
  index(name, count, start = 0) {
    const value = this.number(name) ?? Number.NaN;
    return Number.isInteger(value) && value >= start && value < start + count ? value : null;
  }

  /** A small change, such as a drag. @param {Changes} changes */
  update(changes) {
    for (const [name, value] of Object.entries(changes)) {
      if (value === null) this.#values.delete(name);
      else this.#values.set(name, String(value));
    }
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.store(String(this.#values), false), PAUSE);
    this.onChange();
  }

  /**
   * A move to another place, which Back undoes. Of the old settings, only those `kept` stay.
   * @param {Changes} changes @param {string[]} kept
   */
  go(changes, kept = []) {
    this.store(String(this.#values), false);
    this.#values = new URLSearchParams([...this.#values].filter(([name]) => kept.includes(name)));
    this.update(changes);
    this.store(String(this.#values), true);
  }

  /** Takes settings that are already stored. @param {string} fragment */
  arrive(fragment) {
    clearTimeout(this.#timer);
    this.#values = new URLSearchParams(fragment);
    this.onChange();
  }
}

/** @param {string} fragment @param {boolean} isNewPlace */
function writeAddress(fragment, isNewPlace) {
  if (fragment === String(new URLSearchParams(location.hash.slice(1)))) return;
  try {
    history[isNewPlace ? "pushState" : "replaceState"](null, "", `#${fragment}`);
  } catch {
    // Some frames have no address of their own. The page works there all the same.
  }
}

/** In the app the tour runs in a frame, and app/views/tour/frame.js is the other end. @param {() => void} onChange */
export function hostedSettings(onChange) {
  /** @param {object} message */
  const tellHost = (message) => parent.postMessage(message, "*");
  const settings = new Settings(onChange, (fragment) => tellHost({ settings: fragment }));
  addEventListener("message", ({ source, data }) => {
    if (source !== parent) return;
    if (data.theme) document.documentElement.style.cssText = data.theme;
    if (typeof data.settings === "string") settings.arrive(data.settings);
  });
  new ResizeObserver(() => tellHost({ height: document.body.offsetHeight })).observe(document.body);
  tellHost({ ready: true });
  return settings;
}

/** A caption's claims rest on these settings. The others are for the class to play with. */
const CLAIMED = "view step text preset words apart fillers filter dynamic static".split(" ");
const TURNS = new Map(Object.entries({ ArrowLeft: -1, ArrowRight: 1, PageUp: -1, PageDown: 1 }));
const LEFT = "You have left this slide. The arrows bring one back.";

/** Returns the function that draws. @param {Contents} contents @param {Settings} settings */
export function lessonBar({ lesson }, settings) {
  const bar = byId("lesson", HTMLElement);
  const current = () => settings.index("lesson", lesson.length, 1) ?? 0;

  /** @param {number} way */
  function turn(way) {
    const slide = lesson[current() - 1 + way];
    if (!slide) return;
    settings.go(slide.settings);
    // The focus leaves any tap or box, so that the next arrow key turns a slide again.
    bar.focus({ preventScroll: true });
    scrollTo(0, 0);
  }

  show("start-lesson", lesson.length > 0);
  for (const id of ["start-lesson", "turns"]) onButton(id, ({ value }) => turn(Number(value)));
  onButton("end-lesson", () => {
    settings.update({ lesson: null });
    byId("start-lesson", HTMLElement).focus();
  });
  addEventListener("keydown", (event) => {
    if (!current() || event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key === "Escape") bar.focus({ preventScroll: true });
    const needsArrows = document.activeElement?.matches("input:not([type=checkbox]), select");
    const way = TURNS.get(event.key);
    if (!way || (needsArrows && event.key.startsWith("Arrow"))) return;
    event.preventDefault();
    turn(way);
  });

  return () => {
    const slide = lesson[current() - 1];
    bar.hidden = !slide;
    if (!slide) return;
    const isShown = CLAIMED.every((name) => (slide.settings[name] ?? null) === settings.text(name));
    const caption = `**${slide.title}**. ${isShown ? slide.caption : LEFT}`;
    // A screen reader would repeat it after every drag.
    if (bar.dataset.caption !== caption) put("slide-caption", ...withTerms(caption));
    bar.dataset.caption = caption;
    put("slide-count", `${current()} of ${lesson.length}`);
  };
}
