// The answer and its reasons, with the markup and the style of tfvis/charts/.

import { range, rounded, sum } from "../model/numbers.js";
import { isWord } from "../model/tokens.js";
import { isSkip } from "../model/trace.js";
import { answerOf, byId, clipped, element, put, quoted, signed } from "./elements.js";

/** @import { Trace } from "../model/trace.js" */

/** @typedef {{name: string, effect: number, towards: number | null, value?: number, skip?: boolean}} Bar */

export const BASELINE = "baseline";
const SHORTEST_SCALE = 3; // log-odds
const MOST_TO_PICK = 300; // of a longer text, only the tokens that Figure 5 draws
const STANDS_OUT = 1;
const TAKES_A_SIDE = 1;
const MOST_CORRECTIONS = 4;
const UNKNOWN_WORDS = "The model has little to go on: it does not know most of these words.";
const NONE_STANDS_OUT = "The model has little to go on: no reason stands out.";
const NOTHING_FIRED = "Neutral, because no word speaks for either side.";
const TOO_WEAK = "Neutral, because the reasons are too weak to leave the neutral band.";
const THEY_CANCEL = "Neutral, because praise and blame cancel.";

/** @param {Trace} trace @param {Trace} whole with all offsets on @param {number | null} chosen a reason, from 1 */
export function drawAccount(trace, whole, chosen) {
  const { answer, on } = trace;
  const off = on.dynamic ? "static" : on.static ? "dynamic" : "all";
  const switched = `This is with ${off} offsets off. Otherwise it says ${answerOf(whole.answer)}.`;
  const notes = [doubtOf(trace), correctionsOf(trace), trace === whole ? "" : switched];
  put("answer", answerOf(answer));
  byId("answer", HTMLElement).style.borderColor = answer.colours[answer.label];
  put("answer-notes", notes.filter(Boolean).join(" "));
  const reasons = trace.shown.map((reason, place) => ({
    ...{ name: clipped(trace.typed.spell(reason.tokens)), value: place + 1, skip: isSkip(reason) },
    ...{ effect: reason.effect, towards: reason.firings[0].towards },
  }));
  const hint = reasons.length ? " Click one to see its filter." : "";
  drawBars("why", `Why: these add up to the answer.${hint}`, trace, reasons, chosen);
}

/**
 * The text, with a button for each word, which has the colour of the first reason that holds it.
 * @param {Trace} trace @param {number[]} drawn by Figure 5 @param {number[]} picked
 */
export function pickerOf({ typed, shown, answer }, drawn, picked) {
  const tokens = typed.words.length > MOST_TO_PICK ? drawn : range(0, typed.words.length);
  return tokens.flatMap((token, place) => {
    if (typed.isVerb(token)) return [];
    const skipped = token > (tokens[place - 1] ?? -1) + 1 ? ["…"] : [];
    const word = clipped(typed.spell([token]));
    if (!typed.nameable[token]) return [...skipped, element("span", {}, word)];
    const reason = shown.find((each) => each.tokens.includes(token));
    const style = reason ? `--class:${answer.colours[reason.firings[0].towards]}` : null;
    const state = { value: token, style, "aria-pressed": picked.includes(token) };
    return [...skipped, element("button", state, word)];
  });
}

/** Why the answer is neutral, or why the model has little to go on, or "". @param {Trace} trace */
function doubtOf({ known, typed, shown, answer }) {
  const words = known.filter((_, token) => isWord(typed.tokens[token]));
  if (2 * words.filter(Boolean).length < words.length) return UNKNOWN_WORDS;
  if (answer.isNeutral) {
    const sides = [1, -1].map((sign) => sum(shown.map(({ effect }) => Math.max(0, sign * effect))));
    if (Math.min(...sides) >= TAKES_A_SIDE) return THEY_CANCEL;
    return shown.length ? TOO_WEAK : NOTHING_FIRED;
  }
  return !shown.length || shown[0].effect < STANDS_OUT ? NONE_STANDS_OUT : "";
}

/** Such as: “amaaazing” is read as “amazing”. @param {Trace} trace */
function correctionsOf({ typed: { words, tokens, readAs } }) {
  const all = new Set(
    readAs.flatMap((word, at) =>
      word === tokens[at] ? [] : `${quoted(words[at])} is read as “${word}”`,
    ),
  );
  const listed = [...all].slice(0, MOST_CORRECTIONS);
  if (all.size > listed.length) listed.push(`and ${all.size - listed.length} more are corrected`);
  return listed.length ? `${listed.join(", ")}.` : "";
}

/**
 * Bars that add up to the answer: a button for each of `terms`, then the rest, which takes the
 * rounding, and the baseline.
 * @param {string} id @param {string} heading @param {Trace} trace @param {Bar[]} terms
 * @param {number | null} chosen a term's value
 */
export function drawBars(id, heading, { answer, baseline }, terms, chosen = null) {
  const { labels, side, rival, way, margin, band } = answer;
  // The fewest decimals that show on which side of the band's edge the margin lies.
  const digits =
    range(1, 5).find((n) => !band || Math.abs(margin).toFixed(n) !== band.toFixed(n)) ?? 5;
  const start = { name: BASELINE, effect: baseline, towards: answer.favoured(baseline) };
  const effects = [...terms, start].map(({ effect }) => effect);
  const rest = rounded(margin, digits) - sum(effects.map((effect) => rounded(effect, digits)));
  const isReal = rest * (margin - sum(effects)) > 0;
  /** @type {Bar[]} */
  const bars = [
    ...terms,
    {
      name: "the rest",
      effect: rest,
      towards: isReal ? answer.favoured(rest) : rest > 0 ? side : rival,
    },
    start,
    { name: "together", effect: margin, towards: answer.label },
  ];
  const scale = Math.max(SHORTEST_SCALE, 1.5 * band, ...bars.map(({ effect }) => Math.abs(effect)));
  /** @param {number | null} label */
  const nameOf = (label, limit = 40) => clipped(labels[label ?? -1] ?? "the others", limit);
  const rows = bars.map(({ name, effect, towards, value, skip }, place) => {
    const [length, isTotal] = [way * rounded(effect, digits), place === bars.length - 1];
    const width = (50 * Math.abs(length)) / scale;
    const colour = answer.colours[towards ?? -1] ?? "var(--grey)";
    const style = `left:${length >= 0 ? 50 : 50 - width}%;width:${width}%;background:${colour}`;
    const badge = skip ? [" ", element("small", {}, "skip capture")] : [];
    const cells = [
      element("span", { class: "pattern" }, element("bdi", {}, name), ...badge),
      element("span", { class: "track" }, element("i", { style })),
      element("span", { class: "figure" }, signed(length, digits)),
      " ",
      element("bdi", {}, length || isTotal ? nameOf(towards) : ""),
    ];
    if (value === undefined) return element("div", { class: isTotal ? "total" : "part" }, ...cells);
    return element("button", { value, "aria-pressed": value === chosen }, ...cells);
  });
  const [left, right] = (way < 0 ? [side, rival] : [rival, side]).map((each) => nameOf(each, 16));
  const names = [`← ${left}`, band ? `${labels[1]} ±${band.toFixed(digits)}` : "", `${right} →`];
  const ends = element("span", {}, ...names.map((text) => element("bdi", {}, text)));
  put(id, element("p", {}, heading), ...rows, element("div", { class: "ends" }, ends));
  byId(id, HTMLElement).style.setProperty("--band", `${(50 * band) / scale}%`);
}
