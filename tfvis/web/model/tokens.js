// The tokenizers, as in tfvis/text/tokens.py.

import { keptTokens } from "../text/ignoring.js";
import {
  asTyped,
  HASTY_TYPING,
  MARKUP,
  normalised,
  rewritten,
  spansOf,
  TYPING,
} from "../text/rewrites.js";
import { textRules } from "../text/rules.js";
import { Speller } from "../text/spelling.js";
import { range } from "./numbers.js";

/** @import { Phrase } from "../text/ignoring.js" */
/** @import { Rewrite, Span } from "../text/rewrites.js" */
/** @import { WordLists } from "../text/spelling.js" */
/**
 * @typedef {Span & {form: string, readAs: string}} Token `readAs` is the word to look up
 * @typedef {{version: number, phrases: Phrase[], lists: WordLists | null}} DescribedTokenizer
 */

const AUXILIARY = "(?:do|does|did|is|was|are|were|could|would|should|has|have|had|ai|ca|wo)";
const TOKEN = String.raw`-[lr]rb-|\\[/*]
  |(?<!\w)${AUXILIARY}(?=nt(?!\w))
  |(?<!\w)can(?=not(?!\w))
  |\w+?(?=n't(?!\w))|n't(?!\w)
  |'(?:s|re|ve|ll|d|m)(?!\w)
  |\p{Nd}+(?:[.,]\p{Nd}+)+
  |\w+
  |''|\.{2,}|-{2,}
  |(?<cluster>\P{White_Space})`.replace(/\n */g, "");
const SPELLINGS = new Map(
  Object.entries({ "-lrb-": "(", "-rrb-": ")", "\\/": "/", "\\*": "*", "''": '"', nt: "n't" }),
);
/** @type {Record<number, {before: Rewrite[], after: Rewrite[]}>} */
const TOKENIZERS = {
  1: { before: [], after: [] },
  2: { before: MARKUP, after: TYPING },
  3: { before: MARKUP, after: [...TYPING, ...HASTY_TYPING] },
};

export class Tokenizer {
  /** @param {DescribedTokenizer} described @param {Map<string, number>} rows each known word's */
  constructor({ version, phrases, lists }, rows) {
    this.rewrites = TOKENIZERS[version];
    this.phrases = phrases;
    this.rows = rows;
    this.speller = lists && new Speller(rows, lists);
  }

  /** Throws a RangeError if the text is too long. @param {string} text @returns {Token[]} */
  locate(text) {
    const all = this.#cut(text);
    const forms = all.map((token) => token.form);
    /** @param {number} at */
    const mayBeName = (at) => !this.rows.has(forms[at]) || /\p{Lu}/u.test(text[all[at].start]);
    const tokens = keptTokens(this.phrases, forms, mayBeName).map((index) => all[index]);
    for (const [token, word] of this.speller?.corrections(text, tokens) ?? []) token.readAs = word;
    return tokens;
  }

  /** @param {string} text */
  #cut(text) {
    const { maxCharacters, maxTokens } = textRules;
    if ([...text].length > maxCharacters) throw overLimit(maxCharacters, "characters");
    const { before, after } = this.rewrites;
    const typed = { text, spans: range(0, text.length).map((at) => ({ start: at, end: at + 1 })) };
    const plain = after.reduce(rewritten, normalised(before.reduce(rewritten, typed)));
    const tokens = [];
    for (const { start, end } of spansOf(plain.text, TOKEN)) {
      if (tokens.length === maxTokens) throw overLimit(maxTokens, "tokens");
      const form = plainForm(plain.text.slice(start, end));
      tokens.push({ form, readAs: form, ...asTyped(plain, start, end) });
    }
    return tokens;
  }
}

/** @param {number} limit @param {string} unit */
function overLimit(limit, unit) {
  return new RangeError(`The text is over the limit of ${limit.toLocaleString("en")} ${unit}.`);
}

/** @param {string} piece */
function plainForm(piece) {
  if (piece.startsWith("..")) return "...";
  if (piece.startsWith("--")) return "--";
  return SPELLINGS.get(piece) ?? piece;
}
