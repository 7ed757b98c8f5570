// Opens the model, offers `tfvis.explain`, and draws the page.

import { Reading } from "../model/reading.js";
import { unpack } from "../model/unpack.js";
import { Settings } from "./address.js";
import { Chart } from "./chart.js";
import { byId, say } from "./elements.js";
import { gapSection } from "./gap.js";
import { sentenceSection } from "./sentence.js";

/** @import { Contents } from "../model/unpack.js" */

const FIRST_PAINT = 250; // milliseconds for the first view to show, before the rest is drawn
const PANEL_WIDTH = 150; // pixels, for one of Figure 6's

/** @param {Contents} contents */
async function start(contents) {
  const taps = contents.model.banks.flatMap((bank) => bank.filters).flatMap((each) => each.taps);
  document.body.classList.toggle(
    "has-offsets",
    taps.some((tap) => tap.kind !== "fixed"),
  );
  const settings = new Settings(() => {
    drawSentence();
    drawGap();
  });
  const drawSentence = sentenceSection(contents, settings);
  const drawGap = gapSection(contents, settings);

  const { value: typedEarly } = byId("text", HTMLInputElement);
  if (typedEarly) settings.update({ text: typedEarly });
  await drawSentence();
  await new Promise((resume) => setTimeout(resume, FIRST_PAINT));
  drawGap();
  drawShapes(contents.shapes);
}

/** With as many columns as fit. @param {Contents["shapes"]} specs */
function drawShapes(specs) {
  const counts = Object.keys(specs).map(Number);
  if (!counts.length) return;
  const [place, chart] = [byId("shapes", HTMLElement), new Chart("shapes")];
  new ResizeObserver(() => {
    const fitting = counts.filter((columns) => columns * PANEL_WIDTH <= place.clientWidth);
    requestAnimationFrame(() => chart.draw(specs[Math.max(1, ...fitting)]));
  }).observe(place);
}

const opened = unpack();
/** @param {string} text */
const explain = async (text) => new Reading((await opened).model, text).explanation();
Object.assign(window, { tfvis: { explain } });
opened.then(start).catch((error) => {
  say(
    "notice",
    `The page cannot open. Its file may be cut short, or this browser too old. ${error}`,
  );
});
