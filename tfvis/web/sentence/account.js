// The answer and its reasons, with the markup of tfvis/charts/reasons/, whose style it shares.

import { Answer } from "../explain/answer.js";
import { isSkip } from "../explain/ledger.js";
import { rounded, sum } from "../model/numbers.js";
import { rules } from "../model/rules.js";
import { isWord } from "../model/typed.js";
import { element } from "../view/elements.js";
import { answerOf, clipped, quoted, signed } from "../view/words.js";
import { markedSentence } from "./marked.js";

/** @import { Pair } from "../explain/pairs.js" */
/** @import { Trace } from "../explain/trace.js" */

/**
 * Each reason is a button, numbered from 1 by its `value`. `note` stands under the answer.
 * @param {Trace} trace @param {string} note @param {number | null} chosen
 */
export function accountOf(trace, note, chosen) {
  const { answer, shown } = trace;
  const capture = [...(chosen ? [shown[chosen - 1]] : []), ...shown].find(isSkip);
  const notes = [doubtOf(trace), correctionsOf(trace), note].filter(Boolean);
  const said = element(
    "div",
    { class: "answer" },
    element("strong", { style: `border-color:${answer.colours[answer.label]}` }, answerOf(answer)),
    element("div", { class: "text", dir: "auto" }, markedSentence(trace, capture)),
    ...notes.map((text) => element("p", {}, text)),
    capture?.pair ? smallAnswers(trace, capture.pair) : "",
  );
  return element("div", { class: "tfvis-account" }, said, whyOf(trace, chosen));
}

/** Why the answer is neutral, or why the model has little to go on, or "". @param {Trace} trace */
export function doubtOf({ known, typed, shown, answer }) {
  const { wording } = rules;
  const words = known.filter((_, token) => isWord(typed.tokens[token]));
  if (2 * words.filter(Boolean).length < words.length) return wording.unknownWords;
  if (answer.isNeutral) {
    const sides = [1, -1].map((sign) => sum(shown.map(({ effect }) => Math.max(0, sign * effect))));
    if (Math.min(...sides) >= rules.takesASide) return wording.theyCancel;
    return shown.length ? wording.tooWeak : wording.nothingFired;
  }
  return !shown.length || shown[0].effect < rules.standsOut ? wording.noneStandsOut : "";
}

/** Such as: “amaaazing” is read as “amazing”. @param {Trace} trace */
export function correctionsOf({ typed: { words, tokens, readAs } }) {
  const all = new Set(
    readAs.flatMap((word, at) =>
      word === tokens[at] ? [] : `${quoted(words[at])} is read as “${word}”`,
    ),
  );
  const listed = [...all].slice(0, rules.mostCorrections);
  if (all.size > listed.length) listed.push(`and ${all.size - listed.length} more are corrected`);
  return listed.length ? `${listed.join(", ")}.` : "";
}

/** The answer with both words, with each alone, and with neither. @param {Trace} trace @param {Pair} pair */
function smallAnswers({ model, typed }, { tokens, logits }) {
  const [first, second] = tokens.map((token) => clipped(typed.spell([token]), 16));
  const { hidden, pairTest } = rules.wording;
  const kept = [first, hidden].flatMap((one) => [second, hidden].map((two) => `${one} … ${two}`));
  const cells = logits.map((each, place) => {
    const answer = new Answer(model, each);
    const style = `border-color:${answer.colours[answer.label]}`;
    const said = element("bdi", {}, answerOf(answer, 0));
    return element("span", { style }, element("bdi", {}, kept[place]), " ", said);
  });
  return element("div", { class: "pair" }, element("p", {}, pairTest), ...cells);
}

/** A row a bar, ending in the total. “The rest” takes the rounding. @param {Trace} trace */
function barsOf({ shown, typed, answer, baseline }) {
  const { margin, side, rival } = answer;
  const rest = margin - baseline - sum(shown.map((reason) => reason.effect));
  /** @param {string} pattern @param {number} effect @param {number | null} towards */
  const bar = (pattern, effect, towards = answer.favoured(effect), skip = false) => ({
    pattern,
    length: answer.way * rounded(effect, 1),
    towards,
    skip,
  });
  const bars = [
    ...shown.map((each) =>
      bar(typed.spell(each.tokens), each.effect, each.firings[0].towards, isSkip(each)),
    ),
    bar(rules.wording.baseline, baseline),
  ];
  const total = bar("together", margin, answer.label);
  const left = rounded(answer.way * (total.length - sum(bars.map((each) => each.length))), 1);
  const towards = left * rest > 0 ? answer.favoured(rest) : left > 0 ? side : rival;
  return [...bars.toSpliced(-1, 0, bar(rules.wording.theRest, left, towards)), total];
}

/** The scale's left end, its neutral band if it has one, and its right end. @param {Answer} answer */
export function endsOf({ labels, side, rival, way, band }) {
  const ends = [rival, side].map((label) => clipped(labelName(labels, label), 16));
  const [left, right] = way < 0 ? ends.reverse() : ends;
  return [`← ${left}`, band ? `${labels[1]} ±${band.toFixed(1)}` : "", `${right} →`];
}

/** @param {string[]} labels @param {number | null} label */
function labelName(labels, label) {
  return label === null ? "the others" : labels[label];
}

/** @param {Trace} trace @param {number | null} chosen */
function whyOf(trace, chosen) {
  const { shown, answer } = trace;
  const bars = barsOf(trace);
  const lengths = bars.map((bar) => Math.abs(bar.length));
  const scale = Math.max(rules.shortestScale, 1.5 * answer.band, ...lengths);
  const rows = bars.map(({ pattern, length, towards, skip }, place) => {
    const isTotal = place === bars.length - 1;
    const width = (50 * Math.abs(length)) / scale;
    const colour = towards === null ? "var(--grey)" : answer.colours[towards];
    const style = `left:${length >= 0 ? 50 : 50 - width}%;width:${width}%;background:${colour}`;
    const badge = skip
      ? [" ", element("small", { title: rules.wording.skip }, "skip capture")]
      : [];
    const cells = [
      element("span", { class: "pattern" }, element("bdi", {}, clipped(pattern)), ...badge),
      element("span", { class: "track" }, element("i", { style })),
      element("span", { class: "figure" }, signed(length)),
      " ",
      element("bdi", {}, length || isTotal ? clipped(labelName(answer.labels, towards)) : ""),
    ];
    if (place < shown.length) {
      return element(
        "button",
        { value: place + 1, "aria-pressed": place + 1 === chosen },
        ...cells,
      );
    }
    const title = rules.notes[pattern];
    return element("div", { class: isTotal ? "total" : "part", title }, ...cells);
  });
  const hint = shown.length ? " Click one to see its filter." : "";
  const ends = endsOf(answer).map((text) => element("bdi", {}, text));
  return element(
    "div",
    { class: "why", style: `--band:${(50 * answer.band) / scale}%` },
    element("p", {}, `Why: these add up to the answer.${hint}`),
    ...rows,
    element("div", { class: "ends" }, element("span", {}, ...ends)),
  );
}
