// The view's settings, and the lesson, whose slides are sets of them. They live in the address's
// fragment, such as #view=tour&step=5, or in the app.

import { byId, put, show, withTerms } from "./elements.js";

/** @import { Contents } from "../model/unpack.js" */

/** @typedef {Record<string, string | number | null>} Changes null puts a setting back */

const WRITE_EVERY = 150; // milliseconds: browsers refuse an address that changes with every frame

export class Settings {
  #values = new URLSearchParams(location.hash.slice(1));
  #onChange;
  #keep;
  #lastWritten = -Infinity;
  #timer = 0;

  /**
   * @param {() => void} onChange
   * @param {(fragment: string, isNewPlace: boolean) => void} keep what stores them
   */
  constructor(onChange, keep = writeAddress) {
    this.#onChange = onChange;
    this.#keep = keep;
    addEventListener("hashchange", () => this.arrive(location.hash.slice(1)));
  }

  /** @param {string} name */
  text(name) {
    return this.#values.get(name);
  }

  /** @param {string} name */
  isOn(name) {
    return this.text(name) !== "off";
  }

  /** Any number, or else null. @param {string} name */
  decimal(name) {
    const value = Number(this.text(name) || Number.NaN);
    return Number.isFinite(value) ? value : null;
  }

  /**
   * A whole number from `start` up to `stop`, or else null.
   * @param {string} name @param {number} start @param {number} stop
   */
  number(name, start, stop) {
    const value = this.decimal(name) ?? Number.NaN;
    return Number.isInteger(value) && value >= start && value < stop ? value : null;
  }

  /**
   * A small change, such as a drag. @param {Changes} changes
   * @param {number} pause milliseconds before it is stored, for the picture to be drawn first
   */
  update(changes, pause = 0) {
    this.#change(changes);
    this.#onChange();
    clearTimeout(this.#timer);
    const wait = Math.max(pause, this.#lastWritten + WRITE_EVERY - performance.now());
    if (wait > 0) this.#timer = setTimeout(() => this.#write(false), wait);
    else this.#write(false);
  }

  /**
   * A move to another place, which Back undoes. Of the old settings, only those `kept` stay.
   * @param {Changes} changes @param {string[]} kept
   */
  go(changes, kept = []) {
    this.#write(false);
    this.#values = new URLSearchParams([...this.#values].filter(([name]) => kept.includes(name)));
    this.#change(changes);
    this.#onChange();
    this.#write(true);
  }

  /** Takes settings that are already stored. @param {string} fragment */
  arrive(fragment) {
    clearTimeout(this.#timer);
    this.#values = new URLSearchParams(fragment);
    this.#onChange();
  }

  /** @param {Changes} changes */
  #change(changes) {
    for (const [name, value] of Object.entries(changes)) {
      if (value === null) this.#values.delete(name);
      else this.#values.set(name, String(value));
    }
  }

  /** @param {boolean} isNewPlace */
  #write(isNewPlace) {
    clearTimeout(this.#timer);
    this.#lastWritten = performance.now();
    this.#keep(String(this.#values), isNewPlace);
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
    for (const [name, value] of Object.entries(data.theme ?? {})) {
      document.documentElement.style.setProperty(name, value);
    }
    if (typeof data.settings === "string") settings.arrive(data.settings);
  });
  new ResizeObserver(() => tellHost({ height: document.body.offsetHeight })).observe(document.body);
  tellHost({ ready: true });
  return settings;
}

const ARROWS = new Map(Object.entries({ ArrowLeft: -1, ArrowRight: 1 }));
/** A caption's claims rest on these settings. The others are for the class to play with. */
const CLAIMED = "view step text preset words apart fillers filter dynamic static".split(" ");
const CLICKER = new Map(Object.entries({ PageUp: -1, PageDown: 1 })); // a presenter's remote

/** Returns the function that draws. @param {Contents} contents @param {Settings} settings */
export function lessonBar({ lesson }, settings) {
  const bar = byId("lesson", HTMLElement);
  const [earlier, later] = ["slide-back", "slide-next"].map((id) => byId(id, HTMLButtonElement));
  const current = () => settings.number("lesson", 1, lesson.length + 1);
  const settingsOf = lesson.map((slide) => new URLSearchParams(slide.settings));

  /** @param {number} number from 1 */
  function openSlide(number) {
    if (!settingsOf[number - 1]) return;
    settings.go(Object.fromEntries(settingsOf[number - 1]));
    // The focus leaves any tap or box, so that the next arrow key turns a slide again.
    bar.focus({ preventScroll: true });
    scrollTo(0, 0);
  }

  show("start-lesson", lesson.length > 0);
  byId("start-lesson", HTMLButtonElement).onclick = () => openSlide(1);
  earlier.onclick = () => openSlide((current() ?? 0) - 1);
  later.onclick = () => openSlide((current() ?? 0) + 1);
  byId("end-lesson", HTMLButtonElement).onclick = () => {
    settings.update({ lesson: null });
    byId("start-lesson", HTMLButtonElement).focus();
  };
  addEventListener("keydown", (event) => {
    const number = current();
    if (!number) return;
    if (event.key === "Escape") bar.focus({ preventScroll: true });
    const way = CLICKER.get(event.key) ?? freeArrow(event);
    if (!way) return;
    event.preventDefault();
    openSlide(number + way);
  });

  return () => {
    const number = current();
    const slide = number ? lesson[number - 1] : undefined;
    const own = number ? settingsOf[number - 1] : undefined;
    const isShown = CLAIMED.every((name) => own?.get(name) === settings.text(name));
    bar.hidden = !slide;
    document.body.classList.toggle("presenting", Boolean(slide));
    if (!slide || bar.dataset.drawn === `${number} ${isShown}`) return;
    bar.dataset.drawn = `${number} ${isShown}`;
    put("slide-title", slide.title);
    put(
      "slide-caption",
      ...withTerms(
        isShown ? slide.caption : "You have left this slide. The arrows bring one back.",
      ),
    );
    put("slide-count", `${number} of ${lesson.length}`);
    earlier.disabled = number === 1;
    later.disabled = number === lesson.length;
  };
}

/** A bare `#lesson=3` stands for that slide. @param {Contents} contents @param {Settings} settings */
export function unopenedSlide({ lesson }, settings) {
  const number = settings.number("lesson", 1, lesson.length + 1);
  if (!number || settings.text("view")) return null;
  return Object.fromEntries(new URLSearchParams(lesson[number - 1].settings));
}

/** −1 or 1 for a left or right arrow that no control needs, or else 0. @param {KeyboardEvent} event */
export function freeArrow(event) {
  const { target, altKey, ctrlKey, metaKey, shiftKey, defaultPrevented } = event;
  const takers = "input:not([type=checkbox]), select, [role=slider]";
  const isTaken = target instanceof Element && target.matches(takers);
  if (isTaken || defaultPrevented || altKey || ctrlKey || metaKey || shiftKey) return 0;
  return ARROWS.get(event.key) ?? 0;
}
