// The lesson's slides: each is a set of settings and a caption. Arrow keys step through them.

import { byId, put, show, withTerms } from "./elements.js";

/** @import { Contents } from "../model/unpack.js" */
/** @import { Settings } from "./address.js" */

const ARROWS = new Map(Object.entries({ ArrowLeft: -1, ArrowRight: 1 }));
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
    const isShown = ["view", "step", "demo"].every(
      (name) => own?.get(name) === settings.text(name),
    );
    bar.hidden = !slide;
    document.body.classList.toggle("presenting", Boolean(slide) && isShown);
    if (!slide || bar.dataset.drawn === `${number} ${isShown}`) return;
    bar.dataset.drawn = `${number} ${isShown}`;
    put("slide-title", slide.title);
    put("slide-caption", ...withTerms(isShown ? slide.caption : "You have left this slide."));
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
  const takers = "input:not([type=checkbox]), select, textarea, [role=slider]";
  const isTaken = target instanceof Element && target.matches(takers);
  if (isTaken || defaultPrevented || altKey || ctrlKey || metaKey || shiftKey) return 0;
  return ARROWS.get(event.key) ?? 0;
}
