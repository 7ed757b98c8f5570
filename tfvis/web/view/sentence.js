// The top of the page: the text, the answer with its reasons, and Figure 5.

import { argmax } from "../model/numbers.js";
import { Reading } from "../model/reading.js";
import { accountOf, answerOf } from "./account.js";
import { Chart } from "./chart.js";
import { byId, clipped, say } from "./elements.js";
import { filterView } from "./figure5.js";

/** @import { Contents } from "../model/unpack.js" */
/** @import { Settings } from "./address.js" */

/** A reason's number and a position mean nothing in another reading. */
export const NEW_READING = { reason: null, position: null };

/** Returns the function that draws. @param {Contents} contents @param {Settings} settings */
export function sentenceSection({ model, text: opening, figure5 }, settings) {
  const box = byId("text", HTMLInputElement);
  const account = byId("account", HTMLElement);
  const filters = byId("filter", HTMLSelectElement);
  const slider = byId("position", HTMLInputElement);
  const switches = ["dynamic", "static"].map((id) => byId(id, HTMLInputElement));
  const chart = new Chart("figure5", ({ position }) => {
    if (typeof position === "number") settings.update({ position });
  });

  box.oninput = () => settings.update({ ...NEW_READING, text: box.value });
  filters.onchange = () => settings.update({ ...NEW_READING, filter: filters.value || null });
  slider.oninput = () => settings.update({ position: slider.value });
  for (const each of switches) {
    each.onchange = () =>
      settings.update({ ...NEW_READING, [each.id]: each.checked ? null : "off" });
  }
  account.onclick = ({ target }) => {
    const reason = target instanceof Element && target.closest("button")?.value;
    if (!reason) return;
    settings.update({ reason, filter: null, position: null });
    account.querySelectorAll("button")[Number(reason) - 1].focus({ preventScroll: true });
  };

  /** @type {{key: string, reading: Reading, note: string} | undefined} */
  let last;
  /** A long text is not read again for every move of a slider. @param {string} text */
  function read(text) {
    const on = { dynamic: settings.isOn("dynamic"), static: settings.isOn("static") };
    const key = JSON.stringify([text, on]);
    if (last?.key === key) return last;
    const off = switches.filter((each) => !each.checked).map((each) => each.id);
    const note = off.length
      ? `This is with ${off.length > 1 ? "all" : off[0]} offsets off. ` +
        `Otherwise it says ${answerOf(new Reading(model, text))}.`
      : "";
    last = { key, reading: new Reading(model, text, on), note };
    return last;
  }

  /** @param {{reading: Reading, note: string}} read */
  function drawReading({ reading, note }) {
    const reason = settings.number("reason", 1, reading.shown.length + 1);
    const picked = reason
      ? strongestFilter(reading.shown[reason - 1])
      : settings.number("filter", 0, reading.passes.length);
    const filter = picked ?? reading.mostActive;
    const { firstPosition: first, activations, peak } = reading.passes[filter];
    const position = settings.number("position", first, first + activations.length) ?? first + peak;
    const view = filterView(reading, filter, position - first);

    account.replaceChildren(accountOf(reading, note, reason));
    say("line", view.line);
    say("excerpt", view.excerpt);
    filters.replaceChildren(...filterOptions(reading));
    filters.value = String(picked ?? "");
    Object.assign(slider, { min: first, max: first + activations.length - 1, value: position });
    return chart.draw(figure5, view.datasets);
  }

  return async () => {
    const text = settings.text("text") ?? opening;
    if (box.value !== text) box.value = text.replace(/[\r\n]/g, " ");
    for (const each of switches) each.checked = settings.isOn(each.id);
    let problem = "Type a sentence above, to see what the model makes of it, and why.";
    let result;
    try {
      if (text.trim()) result = read(text);
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      problem = error.message;
    }
    say("notice", result ? "" : problem);
    byId("results", HTMLElement).hidden = !result;
    if (result) await drawReading(result);
  };
}

/** @param {Reading["shown"][number]} reason */
function strongestFilter({ firings, effect }) {
  return firings[argmax(firings.map((firing) => firing.effect * Math.sign(effect)))].filter;
}

/** The most active first. @param {Reading} reading */
function filterOptions({ firings, passes, typed }) {
  const options = [...firings]
    .sort((a, b) => passes[b.filter].activation - passes[a.filter].activation)
    .map(({ filter, words }) => {
      const pattern = clipped(typed.spell(words)) || "no word";
      const label = `Filter ${filter} · ${passes[filter].activation.toFixed(2)} · ${pattern}`;
      return new Option(label, String(filter));
    });
  return [new Option("The most active filter", ""), ...options];
}
