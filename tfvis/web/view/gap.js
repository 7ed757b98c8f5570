// The growing gap: one sentence of a preset in Figure 5, beside the curve for all of them.

import { Reading } from "../model/reading.js";
import { answerOf } from "./account.js";
import { Chart } from "./chart.js";
import { byId, say } from "./elements.js";
import { filterView } from "./figure5.js";
import { NEW_READING } from "./sentence.js";

/** @import { Contents } from "../model/unpack.js" */
/** @import { Settings } from "./address.js" */

/** Returns the function that draws. @param {Contents} contents @param {Settings} settings */
export function gapSection({ model, gaps, figure5 }, settings) {
  const presets = byId("preset", HTMLSelectElement);
  const slider = byId("gap", HTMLInputElement);
  const [figure, curve] = [new Chart("gap-figure"), new Chart("gap-curve")];
  /** @type {object | undefined} */
  let shown;

  presets.append(...gaps.map(({ name }, number) => new Option(name, String(number))));
  presets.onchange = () => settings.update({ preset: presets.value, gap: null });
  slider.oninput = () => settings.update({ gap: slider.value });

  return () => {
    const preset = settings.number("preset", 0, gaps.length) ?? 0;
    const { sentences, filter, line, chart, verdict } = gaps[preset];
    const step = settings.number("gap", 0, sentences.length) ?? Math.floor(sentences.length / 2);
    if (shown === sentences[step]) return;
    shown = sentences[step];
    const { text, gap } = sentences[step];
    const reading = new Reading(model, text);
    const view = filterView(reading, filter);
    const size = `a gap of ${gap} ${gap === 1 ? "token" : "tokens"}`;

    presets.value = String(preset);
    Object.assign(slider, { max: sentences.length - 1, value: step, ariaValueText: size });
    say("gap-line", `“${text}”, with ${size}: ${answerOf(reading)}.`);
    say("gap-note", line);
    say("verdict", verdict);
    figure.draw(figure5, view.datasets);
    curve.draw(chart);
    byId("open", HTMLButtonElement).onclick = () => {
      settings.update({ ...NEW_READING, text, filter, dynamic: null, static: null });
      byId("text", HTMLInputElement).focus();
    };
  };
}
