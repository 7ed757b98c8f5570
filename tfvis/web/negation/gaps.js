// The growing gap: a frame and fillers of the student's own, a row for each filled sentence.

import { isSkip } from "../explain/ledger.js";
import { STATIC_OFFSETS, Trace } from "../explain/trace.js";
import { rules } from "../model/rules.js";
import { markedSentence } from "../sentence/marked.js";
import { byId, element, put, tableOf, tableRow } from "../view/elements.js";
import { clipped, counted } from "../view/words.js";
import { chanceOf, named } from "./chance.js";
import { fill } from "./frames.js";

/** @import { Answer } from "../explain/answer.js" */
/** @import { Model } from "../model/unpack.js" */
/** @import { Settings } from "../view/address.js" */

/** Returns the function that draws. @param {Model} model @param {Settings} settings */
export function gapsDemo(model, settings) {
  const presets = byId("preset", HTMLSelectElement);
  const boxes = ["frame", "fillers"].map((id) => byId(id, HTMLInputElement));
  presets.append(...rules.presets.map(([name], number) => new Option(name, String(number))));
  presets.append(Object.assign(new Option("Your own", ""), { disabled: true }));
  presets.onchange = () =>
    settings.update({ demo: "gap", preset: presets.value, frame: null, fillers: null, gap: null });
  for (const box of boxes) {
    box.oninput = () => settings.update({ demo: "gap", [box.id]: box.value, gap: null });
  }

  /** @param {Model | null} twin */
  return (twin) => {
    const preset = settings.number("preset", 0, rules.presets.length) ?? 0;
    const [frame, fillers] = boxes.map((box, place) => {
      const value = settings.text(box.id) ?? rules.presets[preset][place + 1];
      if (box.value !== value) box.value = value;
      return value;
    });
    presets.value = boxes.some((box) => settings.text(box.id) !== null) ? "" : String(preset);
    try {
      const filled = fill(frame, fillers.split("|"), model.tokenizer);
      const { table, verdict } = gapTable(model, twin, filled, settings.decimal("gap"));
      put("gaps", table);
      put("gaps-verdict", verdict);
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      put("gaps");
      put("gaps-verdict", error.message);
    }
  };
}

/**
 * @param {Model} model @param {Model | null} twin @param {ReturnType<typeof fill>} filled
 * @param {number | null} marked the row to point at
 */
function gapTable(model, twin, filled, marked) {
  /** @type {[name: string, answer: (trace: Trace) => Answer][]} */
  const runs = [["This model", (trace) => trace.answer]];
  if (model.hasOffsets)
    runs.push(["Dynamic offsets off", (trace) => trace.with(STATIC_OFFSETS).answer]);
  if (twin) runs.push(["Its plain twin", (trace) => new Trace(twin, trace.typed.text).answer]);
  const results = filled.map(({ text, before, after, gap }) => {
    const trace = new Trace(model, text);
    const capture = trace.shown.find(
      (reason) =>
        gap > 0 && isSkip(reason) && reason.tokens[0] <= before && reason.tokens[1] >= after,
    );
    return { text, gap, trace, capture, answers: runs.map(([, answer]) => answer(trace)) };
  });
  const { label } = results[0].trace.answer;
  const rows = results.map(({ text, gap, trace, capture, answers }, place) => {
    const link = element("button", { value: text }, markedSentence(trace, capture));
    const said = answers.map((answer, run) =>
      named(runs[run][0], chanceOf(answer, answer.label === label ? "" : "≠")),
    );
    return tableRow([link, named("Gap", String(gap)), ...said], {
      class: place === marked ? "chosen" : null,
    });
  });
  const table = tableOf(["Sentence", "Gap", ...runs.map(([name]) => name)], rows, {
    class: "sentences",
  });

  const gaps = results.filter(({ gap }) => gap > 0).length;
  if (!gaps) return { table, verdict: "Add a filler, to open a gap." };
  const arcs = results.filter(({ capture }) => capture).length;
  const crossing = arcs
    ? `A tap crosses ${arcs} of the ${counted(gaps, "gap")} to tie two words together: see the arcs.`
    : "No answer here rests on a tap that crosses the gap.";
  const kept = runs.map(([name], run) => {
    const count = results.filter(({ answers }) => answers[run].label === label).length;
    if (run) return `${name.toLowerCase().replace("dynamic", "with dynamic")}, ${count}`;
    return `The model says ${clipped(model.labels[label])} for ${count} of ${results.length}`;
  });
  return { table, verdict: `${crossing} ${kept.join("; ")}.` };
}
