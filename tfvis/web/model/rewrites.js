// What a tokenizer changes in a text before cutting it up, as in tfvis/text/rewrites.py.

/**
 * @typedef {{start: number, end: number}} Span
 * @typedef {{text: string, spans: Span[]}} Mapped a text, and where each character was typed
 * @typedef {Record<"foldings" | "entities", Record<string, string>> & {lowEntities: string[]}} Tables
 * @typedef {[pattern: string, replace: (found: string, tables: Tables) => string]} Rewrite
 */

const WORD_CHARACTER = String.raw`[\p{Alphabetic}\p{M}\p{Nd}\p{Pc}\p{Join_Control}]`;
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
const ENTITY = "&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z0-9]{2,32});";
const UNSPACED = ["Han", "Hiragana", "Katakana", "Thai", "Lao", "Khmer", "Myanmar"]
  .map((script) => String.raw`\p{Script=${script}}`)
  .join("");
// "<3 days" and "<3.5" are amounts.
const NO_AMOUNT =
  "(?!\\w|[.,:/-][0-9]| ?[%$€£]| (?:sec|second|min|minute|hr|hour|day|week|month|yr|year" +
  "|star|time|mile|km|cm|mm|kg|lb|mb|gb|inch|inche|feet|dollar|buck|euro|pound)s?(?!\\w))";
const STYLE_OR_SKIN_TONE = String.raw`(?:\ufe0e|\ufe0f|\p{Emoji_Modifier})`;

/** Plain lower-case text is left as it is, which spares most of the search. @type {Rewrite} */
export const NORMALISING = [String.raw`(?<cluster>[^a-z ]|[a-z ](?=\P{ASCII}))`, normalised];
/** @type {Rewrite[]} */
export const MARKUP = [
  [ENTITY, entity],
  [ENTITY, entity],
  ["<[bB][rR] ?/?>", () => " "],
];
/** @type {Rewrite[]} */
export const TYPING = [
  [String.raw`(?<before>n) (?=' ?t(?!\w))`, () => ""],
  [String.raw`(?<before>n') (?=t(?!\w))`, () => ""],
  [`(?<cluster>[${UNSPACED}])`, (character) => ` ${character} `],
  [String.raw`(?<before>\p{Extended_Pictographic})${STYLE_OR_SKIN_TONE}+`, () => ""],
  [String.raw`[:;]-?\)+`, () => "🙂"],
  [String.raw`:-?\(+(?!\w)`, () => "🙁"],
];
/** @type {Rewrite[]} */
export const HASTY_TYPING = [
  [String.raw`(?<=[a-z][a-mo-z])'t(?!\w)`, () => "n't"],
  [String.raw`</3+(?!\w)`, () => "💔"],
  [`(?<![0-24-9])<3+${NO_AMOUNT}`, () => "❤"],
];

/**
 * Where a pattern matches. As in Python, \w knows every script. A group named `cluster` runs on to
 * the end of its grapheme cluster, as \X does. A group named `before` is left out of the span: it
 * stands in for a lookbehind, which WebKit gets wrong above U+FFFF.
 * @param {string} text @param {string} pattern @returns {Generator<Span>}
 */
export function* spansOf(text, pattern) {
  // Made here and not on loading, so that a browser that is too old gets the page's message.
  const scanner = new RegExp(pattern.replaceAll("\\w", WORD_CHARACTER), "gu");
  let segments;
  for (let match = scanner.exec(text); match; match = scanner.exec(text)) {
    if (match.groups?.cluster) {
      segments ??= new Intl.Segmenter("en", { granularity: "grapheme" }).segment(text);
      const cluster = segments.containing(match.index);
      if (cluster) scanner.lastIndex = cluster.index + cluster.segment.length;
    }
    yield { start: match.index + (match.groups?.before?.length ?? 0), end: scanner.lastIndex };
  }
}

/** @param {Mapped} mapped @param {number} start @param {number} end */
export function asTyped({ spans }, start, end) {
  return { start: spans[start].start, end: spans[end - 1].end };
}

/** @param {Mapped} mapped @param {Rewrite} rewrite @param {Tables} tables @returns {Mapped} */
export function rewritten(mapped, [pattern, replace], tables) {
  const pieces = [];
  const spans = [];
  let done = 0;
  for (const { start, end } of spansOf(mapped.text, pattern)) {
    const found = mapped.text.slice(start, end);
    const replacement = replace(found, tables);
    if (pattern === ENTITY && replacement === found) continue; // a name that HTML does not have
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

/** In lower case, with plain quotes, dashes and letter forms. @param {string} cluster @param {Tables} tables */
function normalised(cluster, { foldings }) {
  /** @param {string} text */
  const plain = (text) => [...text].map((each) => PLAIN_FORMS.get(each) ?? each).join("");
  const letters = [...plain(cluster).normalize("NFKC")];
  return plain(letters.map((each) => foldings[each] ?? each.toLowerCase()).join(""));
}

/** @param {string} found @param {Tables} tables */
function entity(found, { entities, lowEntities }) {
  if (found[1] !== "#") return entities[found.slice(1)] ?? found;
  const number = Number(`0${found.slice(2, -1)}`);
  if (number > 0x10ffff || (number >= 0xd800 && number <= 0xdfff)) return "\ufffd";
  const character = lowEntities[number] ?? String.fromCodePoint(number);
  return character.replace(/\p{Noncharacter_Code_Point}/u, "");
}
