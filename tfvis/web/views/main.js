// Opens the model, offers `tfvis.explain`, and shows the view that the address names.

import { isSkip, largestFirst, Trace } from "../model/trace.js";
import { unpack } from "../model/unpack.js";
import { tourView } from "../tour/tour.js";
import { BASELINE } from "./account.js";
import { byId, element, onButton, orProblem, put, quoted, show } from "./elements.js";
import { filtersView } from "./filters.js";
import { adoption, presetOf, sentenceView } from "./sentence.js";
import { hostedSettings, lessonBar, Settings } from "./settings.js";

/** @import { Contents } from "../model/unpack.js" */

const VIEWS = ["sentence", "negation", "filters", "tour"];
const NO_WORDS = "padding and punctuation";
/** These are choices about one text, and mean nothing in the next. */
const NEW_TEXT = { words: null, reason: null, filter: null, slide: null, drag: null };

/** @param {Contents} contents */
function start(contents) {
  const { model, isHosted, presets } = contents;
  const box = byId("text", HTMLInputElement);
  const links = [...document.querySelectorAll("nav a")];
  document.body.classList.toggle("has-offsets", model.hasOffsets);
  document.body.classList.toggle("hosted", Boolean(isHosted));
  const settings = isHosted ? hostedSettings(draw) : new Settings(draw);
  const drawLesson = lessonBar(contents, settings);
  const drawFilters = filtersView(contents, settings);
  const ofText = { sentence: sentenceView(contents, settings), tour: tourView(settings) };
  /** @type {Trace | string} the text's trace, or else why it has none */
  let trace = "";

  function draw() {
    // A bare #lesson=3 means that slide.
    const slide = contents.lesson[(settings.number("lesson") ?? 0) - 1];
    if (slide && !settings.text("view")) return settings.update(slide.settings);
    const named = VIEWS.find((name) => name === settings.text("view")) ?? "sentence";
    const view = isHosted ? "tour" : named;
    const preset = presetOf(contents, settings);
    const text = preset?.settings.text ?? settings.text("text") ?? contents.text;
    if (box.value !== text) box.value = text.replace(/[\r\n]/g, " ");
    if (!text.trim()) trace = "Type a sentence above, to see what the model makes of it, and why.";
    else if (typeof trace === "string" || trace.typed.text !== text) {
      trace = orProblem(() => new Trace(model, text));
    }
    const problem = view !== "filters" && typeof trace === "string" ? trace : "";
    const section = view === "negation" ? "sentence" : view;
    links.forEach((link, place) => {
      link.ariaCurrent = VIEWS[place] === view ? "page" : null;
    });
    for (const [button, each] of presetButtons) button.ariaPressed = String(each === preset);
    for (const name of ["sentence", "filters", "tour"]) {
      show(`${name}-view`, name === section && !problem);
    }
    show("typing", view !== "filters");
    show("examples", view === "sentence");
    show("presets", view === "negation");
    show("found", view === "negation" && presets.some((each) => each.isFound));
    put("notice", problem);
    drawLesson();
    if (view === "filters") drawFilters();
    else if (typeof trace !== "string") ofText[view === "tour" ? view : "sentence"](trace);
  }

  const presetButtons = new Map(
    [...presets, null].map((preset, number) => {
      const button = element("button", {}, preset?.name ?? "Your sentence");
      button.onclick = () => {
        settings.update({ preset: preset ? number : "own" });
        scrollTo(0, 0);
      };
      byId(preset?.isFound ? "gallery" : "presets", HTMLElement).append(button);
      return [button, preset];
    }),
  );
  put("examples", ...contents.examples.map((text) => element("button", { value: text }, text)));
  onButton("examples", ({ value }) => settings.update({ ...NEW_TEXT, text: value }));
  box.oninput = () => {
    const own = adoption(presetOf(contents, settings));
    settings.update({ ...own, ...NEW_TEXT, text: box.value });
  };
  links.forEach((link, place) => {
    link.addEventListener("click", (event) => {
      event.preventDefault();
      settings.go({ view: VIEWS[place] }, ["text", "words", "fillers", "preset", "lesson"]);
    });
  });
  const ignored = model.ignore.map((phrase) => quoted(phrase, 80)).join(", ");
  put("reading-notes", contents.leftOut, ignored && `The model ignores ${ignored} in any text.`);
  if (box.value)
    settings.update({ text: box.value }); // typed while the model was opening
  else if (!isHosted) draw();
  document.body.classList.add("opened");
}

/** Python's `trace.reasons()`, in its order. @param {Trace} trace */
function explanationOf({ typed, answer, baseline, reasons }) {
  const { labels, chances } = answer;
  const rows = reasons.map((reason) => ({
    pattern: typed.spell(reason.tokens) || NO_WORDS,
    tokens: reason.tokens,
    effect: reason.effect,
    towards: labels[reason.firings[0].towards],
    skip: isSkip(reason),
    joint: reason.pair?.joint ?? null,
  }));
  const towards = labels[answer.favoured(baseline)];
  rows.push({ pattern: BASELINE, tokens: [], effect: baseline, towards, skip: false, joint: null });
  const probabilities = Object.fromEntries(labels.map((label, index) => [label, chances[index]]));
  return {
    tokens: typed.tokens,
    read_as: typed.readAs,
    probabilities,
    reasons: largestFirst(rows),
  };
}

const opening = unpack();
/** @param {string} text */
const explain = async (text) => explanationOf(new Trace((await opening).model, text));
Object.assign(window, { tfvis: { explain } });
opening.then(start).catch(reportError);
