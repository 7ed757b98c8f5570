// The Negation view: two demos of the model beside its plain twin.

import { byId, show, withAttributes } from "../view/elements.js";
import { clausesDemo } from "./clauses.js";
import { gapsDemo } from "./gaps.js";

/** @import { Contents, Model } from "../model/unpack.js" */
/** @import { Settings } from "../view/address.js" */

/** Returns the function that draws. @param {Contents} contents @param {Settings} settings */
export function negationView({ model, scope, twin: openTwin }, settings) {
  const draws = {
    scope: scope && clausesDemo(model, scope, settings),
    gap: gapsDemo(model, settings),
  };
  const buttons = [...byId("demos", HTMLElement).querySelectorAll("button")];
  /** @type {Promise<Model | null> | undefined} */
  let twin;
  show("demos", Boolean(scope));
  for (const button of buttons) {
    button.onclick = () =>
      settings.go({ view: "negation", demo: button.value }, ["text", "lesson"]);
  }
  for (const id of ["clauses", "gaps"]) {
    byId(id, HTMLElement).onclick = ({ target }) => {
      const text = target instanceof Element && target.closest("button")?.value;
      if (!text) return;
      settings.go({ view: "tour", step: 5, text }, ["lesson"]);
      byId("step-next", HTMLElement).focus({ preventScroll: true });
    };
  }

  /** It opens on the demo that moving taps win, unless the address speaks of the other. */
  function demoName() {
    const namesAFrame = ["preset", "frame", "fillers"].some((name) => settings.text(name) !== null);
    const demo = settings.text("demo") ?? (namesAFrame || !settings.text("view") ? "gap" : "scope");
    return demo === "gap" || !scope ? "gap" : "scope";
  }

  return async () => {
    for (const button of buttons) {
      withAttributes(button, { "aria-pressed": button.value === demoName() });
      show(`${button.value}-demo`, button.value === demoName());
    }
    twin ??= openTwin();
    const opened = await twin;
    document.body.classList.toggle("has-twin", Boolean(opened));
    draws[demoName()]?.(opened);
  };
}
