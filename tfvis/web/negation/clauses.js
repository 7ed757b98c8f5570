// Two clauses and one "not": the same words, with opposite right answers.

import { isSkip } from "../explain/ledger.js";
import { Trace } from "../explain/trace.js";
import { markedSentence } from "../sentence/marked.js";
import { Chart } from "../view/chart.js";
import { byId, element, put, tableOf, tableRow } from "../view/elements.js";
import { clipped, counted } from "../view/words.js";
import { chanceOf, named } from "./chance.js";

/** @import { Answer } from "../explain/answer.js" */
/** @import { Model, Scope } from "../model/unpack.js" */
/** @import { Settings } from "../view/address.js" */

/** Returns the function that draws. @param {Model} model @param {Scope} scope @param {Settings} settings */
export function clausesDemo(model, { ends, pairs, chart: spec, findings }, settings) {
  const slider = byId("clause-gap", HTMLInputElement);
  const chart = new Chart("scope-curve");
  slider.oninput = () => settings.update({ gap: pairs[Number(slider.value)].gap });
  put("findings", ...findings.map((finding) => element("li", {}, finding)));

  /** A neutral answer counts as the end that it leans to. @param {Answer} answer */
  const leaningOf = ({ logits }) => ends[Number(logits[ends[1]] > logits[ends[0]])];
  /** @param {Answer} answer @param {number} right */
  const verdictOn = (answer, right) => {
    const leaning = leaningOf(answer);
    const chance = chanceOf(answer, leaning === right ? "✓" : "✗");
    const note = leaning === answer.label ? "" : ` leans ${clipped(model.labels[leaning])}`;
    return element("span", {}, chance, note && element("small", {}, note));
  };

  /** @param {Model | null} twin */
  return (twin) => {
    const place = pairs.findIndex(({ gap }) => gap === settings.decimal("gap"));
    const step = place < 0 ? pairs.length - 1 : place;
    const { gap, sentences } = pairs[step];
    const size = counted(gap, "token");
    Object.assign(slider, { max: pairs.length - 1, value: step, ariaValueText: size });
    put("clause-gap-size", size);

    const results = sentences.map(([text, isPositive]) => {
      const trace = new Trace(model, text);
      const answers = twin ? [trace.answer, new Trace(twin, text).answer] : [trace.answer];
      return { text, trace, answers, right: ends[Number(isPositive)] };
    });
    const names = twin ? ["This model", "Its plain twin"] : ["This model"];
    const rows = results.map(({ text, trace, right, answers }) => {
      const holdsNot = trace.shown.find(
        (reason) => isSkip(reason) && reason.tokens.some((at) => trace.typed.tokens[at] === "not"),
      );
      const link = element("button", { value: text }, markedSentence(trace, holdsNot));
      const said = answers.map((answer, which) => named(names[which], verdictOn(answer, right)));
      return tableRow([link, named("Right answer", clipped(model.labels[right])), ...said]);
    });
    put("clauses", tableOf(["Sentence", "Right answer", ...names], rows, { class: "sentences" }));
    const counts = names.map((name, which) => {
      const count = results.filter(
        ({ answers, right }) => leaningOf(answers[which]) === right,
      ).length;
      return `${name} gets ${["neither", "one of the two", "both"][count]} right.`;
    });
    put("clauses-verdict", counts.join(" "));
    chart.draw(spec);
  };
}
