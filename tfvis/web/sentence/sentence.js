// The Sentence view: the answer with its reasons, and Figure 5.

import { leadFiring } from "../explain/ledger.js";
import { Chart } from "../view/chart.js";
import { byId, put } from "../view/elements.js";
import { answerOf, clipped } from "../view/words.js";
import { accountOf } from "./account.js";
import { filterView } from "./figure5.js";
import { filterLine } from "./line.js";

/** @import { Trace } from "../explain/trace.js" */
/** @import { Contents } from "../model/unpack.js" */
/** @import { Settings } from "../view/address.js" */

/** Returns the function that draws. @param {Contents} contents @param {Settings} settings */
export function sentenceView({ figure5 }, settings) {
  const account = byId("account", HTMLElement);
  const filters = byId("filter", HTMLSelectElement);
  const slider = byId("position", HTMLInputElement);
  const switches = ["dynamic", "static"].map((id) => byId(id, HTMLInputElement));
  const chart = new Chart("figure5", ({ position }) => {
    if (typeof position === "number") settings.update({ position });
  });
  const unplaced = { reason: null, position: null };

  filters.onchange = () => settings.update({ ...unplaced, filter: filters.value || null });
  slider.oninput = () => settings.update({ position: slider.value });
  for (const each of switches) {
    // A picked filter stays, so that before and after can be compared.
    const flipped = () => ({ [each.id]: each.checked ? null : "off" });
    each.onchange = () =>
      settings.update({ ...unplaced, ...flipped(), filter: filters.value || null });
  }
  account.onclick = ({ target }) => {
    const reason = target instanceof Element && target.closest("button")?.value;
    if (!reason) return;
    settings.update({ reason, filter: null, position: null });
    account.querySelectorAll("button")[Number(reason) - 1].focus({ preventScroll: true });
  };
  byId("to-tour", HTMLButtonElement).onclick = () => {
    settings.go({ view: "tour", filter: filters.value || null }, ["text", "lesson"]);
    byId("step-next", HTMLButtonElement).focus({ preventScroll: true });
  };

  /** @param {Trace} whole */
  return (whole) => {
    for (const each of switches) each.checked = settings.isOn(each.id);
    const trace = whole.with({
      dynamic: settings.isOn("dynamic"),
      static: settings.isOn("static"),
    });
    const off = switches.filter((each) => !each.checked).map((each) => each.id);
    const note = off.length
      ? `This is with ${off.length > 1 ? "all" : off[0]} offsets off. ` +
        `Otherwise it says ${answerOf(whole.answer)}.`
      : "";
    const { shown, passes } = trace;
    const reason = settings.number("reason", 1, shown.length + 1);
    const picked = reason
      ? leadFiring(shown[reason - 1]).filter
      : settings.number("filter", 0, passes.length);
    const filter = picked ?? (shown.length ? leadFiring(shown[0]).filter : trace.mostActive);
    const { firstPosition: first, activations, peak } = passes[filter];
    const position = settings.number("position", first, first + activations.length) ?? first + peak;
    const view = filterView(trace, filter, position - first);

    account.replaceChildren(accountOf(trace, note, reason));
    const quiet = picked === null && !shown.length ? "No word counts for much here. " : "";
    put("line", quiet + filterLine(trace, filter, position - first, view.read));
    put("figure-notes", view.notes);
    filters.replaceChildren(new Option("The main reason's filter", ""), ...filterOptions(trace));
    filters.value = String(picked ?? "");
    Object.assign(slider, { min: first, max: first + activations.length - 1, value: position });
    chart.draw(figure5, view.datasets);
  };
}

/** The most active first. @param {Trace} trace */
export function filterOptions({ firings, typed }) {
  return firings
    .toSorted((a, b) => b.activation - a.activation)
    .map(({ filter, activation, tokens }) => {
      const pattern = activation ? clipped(typed.spell(tokens)) || "no word" : "silent";
      return new Option(`Filter ${filter} · ${activation.toFixed(2)} · ${pattern}`, String(filter));
    });
}
