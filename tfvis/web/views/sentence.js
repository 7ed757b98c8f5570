// The Sentence view: the answer, two picked words, and Figure 5, alone or pulled apart.
// Negation is the same view, always pulled apart, with presets.

import { openingPair, pullApart, summaryOf } from "../model/apart.js";
import { ascending } from "../model/numbers.js";
import { pairOf, verdictOn } from "../model/pairs.js";
import { leadFiring, Trace } from "../model/trace.js";
import { drawAccount, pickerOf } from "./account.js";
import { Chart } from "./chart.js";
import { byId, clipped, onButton, orProblem, put, show } from "./elements.js";
import { filterLine, filterView, notesOn, samplingData } from "./figure5.js";

/** @import { Pair } from "../model/pairs.js" */
/** @import { TypedText } from "../model/tokens.js" */
/** @import { Reason } from "../model/trace.js" */
/** @import { Contents, Preset } from "../model/unpack.js" */
/** @import { Changes, Settings } from "./settings.js" */

const UNCHOSEN = { reason: null, filter: null, rank: null };
const PROMPTS = ["Pick two words, to see whether they act together.", "Now pick a second word."];
const PITCH = { alone: 310, slide: 230, pulled: 88 }; // a row's height, in pixels
const OURS = "this model";

/** Negation's preset, which hides the reader's own text. @param {Contents} contents @param {Settings} settings */
export function presetOf({ presets }, settings) {
  if (settings.text("view") !== "negation" || settings.text("preset") === "own") return null;
  return presets[settings.index("preset", presets.length) ?? 0];
}

/** An edit makes a preset the reader's own. @param {Preset | null} preset @returns {Changes} */
export function adoption(preset) {
  return preset ? { ...preset.settings, preset: "own" } : {};
}

/** Returns the function that draws. @param {Contents} contents @param {Settings} settings */
export function sentenceView(contents, settings) {
  const filters = byId("filter", HTMLSelectElement);
  const [rank, fillers] = ["rank", "fillers"].map((id) => byId(id, HTMLInputElement));
  const switches = ["dynamic", "static"].map((id) => byId(id, HTMLInputElement));
  const single = new Chart("figure5", contents.figure5, ({ token }) => pick(Number(token)));
  const stacked = new Chart("stacked", contents.figure5);
  const joints = new Chart("joint", contents.joints);
  /** @type {{typed?: TypedText, words: number[], isApart: boolean}} */
  let drawn = { words: [], isApart: false };
  /** @type {Preset | null} */
  let preset = null;
  /** @param {Changes} changes */
  const edit = (changes) => settings.update({ ...adoption(preset), ...changes });
  /** @param {string} name */
  const given = (name) => preset?.settings[name] ?? settings.text(name);

  /** A third word starts a new pair. @param {number} clicked */
  function pick(clicked) {
    const { typed, words } = drawn;
    const token = clicked + Number(typed?.isVerb(clicked));
    if (!typed?.nameable[token]) return;
    const others = words.filter((each) => each !== token);
    const now = others.length < words.length ? others : [...(words[1] ? [] : words), token];
    edit({ ...UNCHOSEN, words: ascending(now).join() });
  }

  onButton("picker", ({ value }) => pick(Number(value)));
  onButton("why", ({ value }) =>
    settings.update({ ...UNCHOSEN, reason: value, words: null, apart: null }),
  );
  filters.onchange = () => settings.update({ ...UNCHOSEN, filter: filters.value || null });
  rank.onchange = () => settings.update({ ...UNCHOSEN, rank: rank.checked ? "activation" : null });
  fillers.oninput = () => edit({ fillers: fillers.value });
  for (const each of switches) {
    // The picked words stay, so that before and after can be compared.
    each.onchange = () => {
      const kept = { reason: null, words: preset ? settings.text("words") : drawn.words.join() };
      settings.update({ ...kept, [each.id]: each.checked ? null : "off" });
    };
  }
  byId("pull", HTMLElement).onclick = () => settings.update({ apart: drawn.isApart ? null : "on" });

  /** @param {Trace} trace @param {Reason} [reason] the one clicked */
  function pickedWords(trace, reason) {
    if (given("words") === null) return (reason ? reason.pair : openingPair(trace))?.tokens ?? [];
    const asked = ascending(given("words")?.match(/\d+/g)?.map(Number) ?? []);
    return asked.filter((token) => token in trace.typed.words).slice(0, 2);
  }

  /** @param {Trace} trace @param {Pair | null} pair @param {Reason} [reason] the one clicked */
  function chosenView(trace, pair, reason) {
    const { passes, shown, mostActive } = trace;
    const picked = reason ? leadFiring(reason).filter : settings.index("filter", passes.length);
    rank.checked = picked === null && settings.text("rank") === "activation";
    const link = picked === null && !rank.checked ? pair?.best : null;
    const usual = shown.length && !rank.checked ? leadFiring(shown[0]).filter : mostActive;
    const filter = picked ?? link?.filter ?? usual;
    const name = rank.checked ? "The most active" : link ? "The two words'" : "The main reason's";
    filters.replaceChildren(new Option(`${name} filter`, ""), ...filterOptions(trace));
    filters.value = String(picked ?? "");
    return filterView(trace, filter, link?.output ?? passes[filter].peak, drawn.words);
  }

  /** @param {Trace} trace @param {Pair} pair */
  async function drawApart(trace, pair) {
    const typedFillers = given("fillers") ?? contents.fillers;
    if (fillers.value !== typedFillers) fillers.value = typedFillers;
    const pull = orProblem(() => pullApart(trace, pair, typedFillers.split("|")));
    const leans = preset?.leans ?? null;
    show("apart-charts", typeof pull !== "string");
    put("line", typeof pull === "string" ? pull : summaryOf(pull, leans));
    if (typeof pull === "string") return;
    const { rows, filter } = pull;
    const views = rows.map((row) =>
      filterView(row.trace, filter, row.link.output, row.pair.tokens),
    );
    const { way, side } = trace.answer;
    stacked.draw(samplingData(views, PITCH.pulled, rows, way));
    // The twin's turn comes once the taps are on the screen.
    const painted = new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    const [asked, twin] = [drawn, await painted.then(contents.twin)];
    if (asked !== drawn) return;
    const ours = rows.map(({ gap, pair }) => ({ gap, model: OURS, joint: way * pair.joint }));
    const plain = rows.flatMap(({ gap, trace: { typed }, pair: { tokens } }) => {
      if (!twin) return [];
      const own = new Trace(twin, typed.text);
      const joint = way * pairOf(own, tokens, side).joint;
      return { gap, model: "its plain twin", joint, said: twin.labels[own.answer.label] };
    });
    joints.draw({ joint: [...ours, ...plain] });
    if (!twin?.labels.includes(leans ?? "")) return;
    const right = plain.filter(({ said }) => said === leans).length;
    put("line", `${summaryOf(pull, leans)} Its plain twin is right in ${right} of them.`);
  }

  /** @param {Trace} whole */
  return (whole) => {
    preset = presetOf(contents, settings);
    for (const each of switches) each.checked = settings.text(each.id) !== "off";
    const trace = whole.with({ dynamic: switches[0].checked, static: switches[1].checked });
    const { shown, typed } = trace;
    const isNegation = settings.text("view") === "negation";
    const number = settings.index("reason", shown.length, 1);
    const reason = number ? shown[number - 1] : undefined;
    const words = pickedWords(trace, reason);
    const pair = words.length === 2 ? pairOf(trace, words) : null;
    const isApart = Boolean(pair) && (isNegation || settings.text("apart") === "on");
    drawn = { typed, words, isApart };
    const view = chosenView(trace, pair, reason);

    drawAccount(trace, whole, number);
    put("picker", ...pickerOf(trace, view.tokens, words));
    put("verdict", pair ? verdictOn(pair, typed) : PROMPTS[words.length]);
    byId("pull", HTMLElement).ariaPressed = String(drawn.isApart);
    show("why", !isNegation);
    show("pull", Boolean(pair) && !isNegation);
    for (const id of ["apart-charts", "fillers-label"]) show(id, drawn.isApart);
    for (const id of ["one-filter", "filter-controls"]) show(id, !drawn.isApart);
    if (pair && drawn.isApart) return drawApart(trace, pair);
    put("line", filterLine(view));
    put("figure-notes", notesOn(view));
    single.draw(samplingData([view], settings.text("lesson") ? PITCH.slide : PITCH.alone));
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
