// Tokenizers 1 and 2, as in tfvis/text/tokens.py and rewrites.py.

import { range } from "./numbers.js";
import { rules } from "./rules.js";

/**
 * @typedef {{start: number, end: number}} Span
 * @typedef {Span & {form: string}} Token what the model sees, and its place in the text as typed
 * @typedef {{text: string, spans: Span[]}} Mapped a text, and where each character was typed
 * @typedef {[RegExp, (found: string) => string]} Rewrite
 */

const clusters = new Intl.Segmenter("en", { granularity: "grapheme" });
const LETTER = String.raw`[\p{Alphabetic}\p{M}\p{Nd}\p{Pc}\p{Join_Control}]`;
const AUXILIARY = "(?:do|does|did|is|was|are|were|could|would|should|has|have|had|ai|ca|wo)";
const TOKEN = unicodePattern(String.raw`-[lr]rb-|\\[/*]
  |\b${AUXILIARY}(?=nt\b)|(?<=\b${AUXILIARY})nt\b
  |\bcan(?=not\b)
  |\w+?(?=n't\b)|n't\b
  |'(?:s|re|ve|ll|d|m)\b
  |\p{Nd}+(?:[.,]\p{Nd}+)+
  |\w+
  |''|\.{2,}|-{2,}
  |(?<cluster>\P{White_Space})`);
const SPELLINGS = new Map(
  Object.entries({ "-lrb-": "(", "-rrb-": ")", "\\/": "/", "\\*": "*", "''": '"', nt: "n't" }),
);
const PLAIN_FORMS = new Map(
  [
    ["‘’‚‛′ʼ´`", "'"],
    ["“”„‟″«»", '"'],
    ["–—―", "--"],
    ["‐‑−", "-"],
    ["\u200b\x1c\x1d\x1e\x1f", " "],
    ["\u00ad\u200e\u200f\u2060\ufeff", ""],
  ].flatMap(([typed, plain]) => [...typed].map((character) => [character, plain])),
);
const ENTITY = /&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z0-9]{2,32});/g;
const UNSPACED = ["Han", "Hiragana", "Katakana", "Thai", "Lao", "Khmer", "Myanmar"]
  .map((script) => String.raw`\p{Script=${script}}`)
  .join("");

/** @type {Rewrite[]} */
const MARKUP = [
  [ENTITY, entity],
  [ENTITY, entity],
  [/<[bB][rR] ?\/?>/g, () => " "],
];
/** @type {Rewrite[]} */
const SPELLING = [
  [unicodePattern(String.raw`(?<=n) (?=' ?t\b)|(?<=n ?') (?=t\b)`), () => ""],
  [unicodePattern(`(?<cluster>[${UNSPACED}])`), (character) => ` ${character} `],
  [/(?<=\p{Extended_Pictographic})(?:\ufe0e|\ufe0f|\p{Emoji_Modifier})+/gu, () => ""],
  [/[:;]-?\)+/g, () => "🙂"],
  [unicodePattern(String.raw`:-?\(+(?!\w)`), () => "🙁"],
];
/** @type {Record<number, {before: Rewrite[], after: Rewrite[]}>} */
const TOKENIZERS = { 1: { before: [], after: [] }, 2: { before: MARKUP, after: SPELLING } };

/** @param {string} text @param {number} version @returns {Token[]} */
export function locate(text, version) {
  if ([...text].length > rules.maxCharacters) throw overLimit(rules.maxCharacters, "characters");
  const { before, after } = TOKENIZERS[version];
  const typed = { text, spans: range(0, text.length).map((at) => ({ start: at, end: at + 1 })) };
  const plain = after.reduce(rewritten, normalised(before.reduce(rewritten, typed)));
  const tokens = [];
  for (const { start, end } of matches(plain.text, TOKEN)) {
    if (tokens.length === rules.maxTokens) throw overLimit(rules.maxTokens, "tokens");
    tokens.push({ form: spelling(plain.text.slice(start, end)), ...asTyped(plain, start, end) });
  }
  return tokens;
}

/** @param {number} limit @param {string} unit */
function overLimit(limit, unit) {
  return new RangeError(`The text is over the limit of ${limit.toLocaleString("en")} ${unit}.`);
}

/** JavaScript's own \w and \b know only ASCII. @param {string} source */
function unicodePattern(source) {
  const boundary = String.raw`(?:(?<=\w)(?!\w)|(?<!\w)(?=\w))`;
  const oneLine = source.replace(/\n */g, "");
  return new RegExp(oneLine.replaceAll("\\b", boundary).replaceAll("\\w", LETTER), "gu");
}

/**
 * A group named `cluster` runs on to the end of its grapheme cluster, as Python's \X does.
 * @param {string} text @param {RegExp} pattern @returns {Generator<Span>}
 */
function* matches(text, pattern) {
  const segments = clusters.segment(text);
  const scanner = new RegExp(pattern);
  for (let match = scanner.exec(text); match; match = scanner.exec(text)) {
    const cluster = match.groups?.cluster && segments.containing(match.index);
    if (cluster) scanner.lastIndex = cluster.index + cluster.segment.length;
    yield { start: match.index, end: scanner.lastIndex };
  }
}

/** @param {Mapped} mapped @param {number} start @param {number} end */
function asTyped({ spans }, start, end) {
  return { start: spans[start].start, end: spans[end - 1].end };
}

/** @param {Mapped} mapped @param {Rewrite} rewrite @returns {Mapped} */
function rewritten(mapped, [pattern, replace]) {
  const pieces = [];
  const spans = [];
  let done = 0;
  for (const { start, end } of matches(mapped.text, pattern)) {
    const found = mapped.text.slice(start, end);
    const replacement = replace(found);
    if (replacement === found) continue;
    pieces.push(mapped.text.slice(done, start), replacement);
    spans.push(mapped.spans.slice(done, start));
    spans.push(Array(replacement.length).fill(asTyped(mapped, start, end)));
    done = end;
  }
  return {
    text: pieces.join("") + mapped.text.slice(done),
    spans: [...spans, mapped.spans.slice(done)].flat(),
  };
}

/** @param {Mapped} mapped */
function normalised(mapped) {
  /** @param {string} text */
  const plain = (text) => [...text].map((each) => PLAIN_FORMS.get(each) ?? each).join("");
  /** @param {string} text */
  const folded = (text) => [...text].map((each) => rules.foldings[each] ?? each.toLowerCase());
  /** @param {string} cluster */
  const normal = (cluster) => plain(folded(plain(cluster).normalize("NFKC")).join(""));
  // Plain lower-case text is left as it is, which spares most of the search for clusters.
  return rewritten(mapped, [/(?<cluster>[^a-z ]|[a-z ](?=\P{ASCII}))/gu, normal]);
}

/** @param {string} form */
function spelling(form) {
  if (form.startsWith("..")) return "...";
  if (form.startsWith("--")) return "--";
  return SPELLINGS.get(form) ?? form;
}

/** @param {string} found */
function entity(found) {
  if (found[1] !== "#") return rules.entities[found.slice(1)] ?? found;
  const number = Number(`0${found.slice(2, -1)}`);
  if (number > 0x10ffff || (number >= 0xd800 && number <= 0xdfff)) return "\ufffd";
  const character = rules.lowEntities[number] ?? String.fromCodePoint(number);
  return character.replace(/\p{Noncharacter_Code_Point}/u, "");
}
