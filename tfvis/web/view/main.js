// Opens the model, offers `tfvis.explain`, and shows the view that the address names.

import { Trace } from "../explain/trace.js";
import { unpack } from "../model/unpack.js";
import { negationView } from "../negation/negation.js";
import { sentenceView } from "../sentence/sentence.js";
import { tourView } from "../tour/tour.js";
import { Settings } from "./address.js";
import { byId, put, show, withAttributes } from "./elements.js";
import { filtersView } from "./filters.js";
import { hostedSettings } from "./host.js";
import { lessonBar, unopenedSlide } from "./lesson.js";
import { counted, quoted } from "./words.js";

/** @import { Contents } from "../model/unpack.js" */

const VIEWS = ["sentence", "tour", "negation", "filters"];
const AFTER_A_KEY = 60; // milliseconds
/** These name places in one text, and mean nothing in the next. */
const NEW_TEXT = { reason: null, position: null, slide: null, tap: null, drag: null, at: null };

/** @param {Contents} contents */
function start(contents) {
  const { model, isHosted } = contents;
  const box = byId("text", HTMLInputElement);
  const links = [...document.querySelectorAll("nav a")];
  document.body.classList.toggle("has-offsets", model.hasOffsets);
  document.body.classList.toggle("hosted", Boolean(isHosted));
  const settings = isHosted ? hostedSettings(draw) : new Settings(draw);
  const drawLesson = lessonBar(contents, settings);
  const ofText = { sentence: sentenceView(contents, settings), tour: tourView(settings) };
  const ofModel = {
    negation: negationView(contents, settings),
    filters: filtersView(contents, settings),
  };
  /** @type {Trace | undefined} */
  let last;

  function viewName() {
    if (isHosted) return "tour";
    const fallback = settings.text("preset") || settings.text("gap") ? "negation" : "sentence";
    return VIEWS.find((name) => name === settings.text("view")) ?? fallback;
  }

  /** The text's trace, or else why it has none. @param {string} text */
  function traced(text) {
    if (!text.trim()) return "Type a sentence above, to see what the model makes of it, and why.";
    try {
      if (last?.typed.text !== text) last = new Trace(model, text);
      return last;
    } catch (error) {
      if (error instanceof RangeError) return error.message;
      throw error;
    }
  }

  function draw() {
    const slide = unopenedSlide(contents, settings);
    if (slide) return settings.update(slide);
    const view = viewName();
    const text = settings.text("text") ?? contents.text;
    const takesText = view === "sentence" || view === "tour";
    const trace = takesText ? traced(text) : "";
    const problem = typeof trace === "string" ? trace : "";
    if (box.value !== text) box.value = text.replace(/[\r\n]/g, " ");
    links.forEach((link, place) => {
      withAttributes(link, { "aria-current": VIEWS[place] === view ? "page" : null });
    });
    show("typing", takesText);
    for (const name of VIEWS) show(`${name}-view`, name === view && !problem);
    put("notice", problem);
    drawLesson();
    if (view === "negation" || view === "filters") ofModel[view]();
    else if (takesText && typeof trace !== "string") ofText[view](trace);
  }

  box.oninput = () => settings.update({ ...NEW_TEXT, text: box.value }, AFTER_A_KEY);
  links.forEach((link, place) => {
    link.addEventListener("click", (event) => {
      event.preventDefault();
      settings.go({ view: VIEWS[place] }, ["text", "lesson"]);
    });
  });
  put("reading-notes", readingNotes(contents));
  if (box.value)
    settings.update({ text: box.value }); // typed while the model was opening
  else if (!isHosted) draw();
  document.body.classList.add("opened");
}

/** How this page's model reads otherwise than a reader would expect. @param {Contents} contents */
function readingNotes({ model: { ignore }, leftOut }) {
  const notes = [
    leftOut &&
      `This page leaves out ${counted(leftOut, "word")} that the model learned from its ` +
        "owner's file. It reads them as unknown.",
    ignore.length &&
      `The model ignores ${ignore.map((phrase) => quoted(phrase, 80)).join(", ")} in any text.`,
  ];
  return notes.filter(Boolean).join(" ");
}

const opening = unpack();
/** @param {string} text */
const explain = async (text) => new Trace((await opening).model, text).explanation();
Object.assign(window, { tfvis: { explain } });
opening.then(start).catch(reportError);
