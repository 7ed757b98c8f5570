// The tokenizers, and a text as it was typed, as in tfvis/text/.

import { ascending, range } from "./numbers.js";
import {
  asTyped,
  HASTY_TYPING,
  MARKUP,
  NORMALISING,
  rewritten,
  spansOf,
  TYPING,
} from "./rewrites.js";
import { Speller } from "./spelling.js";

/** @import { Rewrite, Span, Tables } from "./rewrites.js" */
/** @import { WordLists } from "./spelling.js" */

/**
 * @typedef {Span & {form: string, readAs: string}} Token `readAs` is the word to look up
 * @typedef {{version: number, phrases: Phrase[], lists: WordLists | null, tables: Tables}} Described
 */

const MAX_TOKENS = 10_000;
const MAX_CHARACTERS = 200_000;
const LONGEST_GAP = 10; // in an ignored phrase
const SENTENCE_ENDS = [".", "!", "?"];
// The characters of marks that set a phrase apart, and so leave with it.
const OPENING = "-_~*=|/>([,:;";
const CLOSING = "-_~*=|/)]";
const STOPPING = ".!?,:;";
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
  /** @param {Described} described @param {Map<string, number>} rows each known word's */
  constructor({ version, phrases, lists, tables }, rows) {
    const { before, after } = TOKENIZERS[version];
    this.rewrites = [...before, NORMALISING, ...after];
    this.tables = tables;
    this.phrases = phrases;
    this.speller = lists && new Speller(rows, lists);
  }

  /** Throws a RangeError if the text is too long. @param {string} text @returns {Token[]} */
  locate(text) {
    const all = this.#cut(text);
    const forms = all.map((token) => token.form);
    const tokens = keptTokens(this.phrases, forms).map((index) => all[index]);
    for (const [token, word] of this.speller?.corrections(text, tokens) ?? []) token.readAs = word;
    return tokens;
  }

  /** @param {string} text */
  #cut(text) {
    if ([...text].length > MAX_CHARACTERS) throw overLimit(MAX_CHARACTERS, "characters");
    const typed = { text, spans: range(0, text.length).map((at) => ({ start: at, end: at + 1 })) };
    const plain = this.rewrites.reduce((now, each) => rewritten(now, each, this.tables), typed);
    const tokens = [];
    for (const { start, end } of spansOf(plain.text, TOKEN)) {
      if (tokens.length === MAX_TOKENS) throw overLimit(MAX_TOKENS, "tokens");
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

/** @typedef {string[][]} Phrase the runs of tokens between its gaps */

/** The indices of the tokens that no ignored phrase takes. @param {Phrase[]} phrases @param {string[]} forms */
function keptTokens(phrases, forms) {
  const taken = forms.map(() => false);
  forms.forEach((_, start) => {
    for (const parts of phrases) taken.fill(true, start, endOfPhrase(parts, forms, start));
  });
  return withoutLooseMarks(forms, taken);
}

/**
 * Where the shortest match from `start` ends, or `start` if there is none.
 * @param {Phrase} parts @param {string[]} forms @param {number} start
 */
function endOfPhrase(parts, forms, start) {
  let starts = new Set([start]);
  /** @type {number[]} */
  let ends = [];
  for (const part of parts) {
    const found = [...starts].filter((at) => part.every((form, step) => form === forms[at + step]));
    ends = found.map((at) => at + part.length);
    starts = new Set();
    for (const end of ends) {
      for (let at = end; at <= end + LONGEST_GAP && at < forms.length; at++) {
        starts.add(at);
        if (SENTENCE_ENDS.includes(forms[at])) break;
      }
    }
  }
  return ends.length ? Math.min(...ends) : start;
}

/** @param {string[]} forms @param {boolean[]} taken */
function withoutLooseMarks(forms, taken) {
  /** @param {number} index @param {string} marks */
  const madeOf = (index, marks) => [...forms[index]].every((each) => marks.includes(each));
  const lastWord = taken
    .map((gone, at) => gone || madeOf(at, CLOSING + STOPPING))
    .lastIndexOf(false);
  /** @type {number[]} */
  const kept = [];
  let loose = "";
  for (let index = 0; index < forms.length; index++) {
    if (taken[index]) {
      while (kept.length && madeOf(kept[kept.length - 1], OPENING)) kept.pop();
      const afterWord = kept.length > 0 && !madeOf(kept[kept.length - 1], STOPPING);
      loose = afterWord && index < lastWord ? CLOSING : CLOSING + STOPPING;
    } else if (!madeOf(index, loose)) {
      kept.push(index);
      loose = "";
    }
  }
  return kept;
}

export class TypedText {
  /** @param {string} text @param {Token[]} located */
  constructor(text, located) {
    this.text = text;
    this.located = located;
    this.tokens = located.map((token) => token.form);
    this.readAs = located.map((token) => token.readAs);
    this.words = located.map((token) => text.slice(token.start, token.end));
    this.nameable = this.readAs.map((token) => /[\p{L}\p{N}\p{So}]/u.test(token));
    let number = 0;
    /** Counts the tokens, but gives both halves of "can't" one number. */
    this.numbers = located.map((_, index) => (this.isVerb(index - 1) ? number : ++number));
  }

  /** Such as "isn't … that boring". @param {number[]} indices */
  spell(indices) {
    const pieces = this.withVerbs(indices).map((index, place, all) => {
      if (place === 0) return this.words[index];
      return (index - all[place - 1] > 1 ? " … " : this.spaceBefore(index)) + this.words[index];
    });
    return pieces.join("");
  }

  /** @param {number} index */
  spaceBefore(index) {
    return index > 0 && this.located[index - 1].end < this.located[index].start ? " " : "";
  }

  /** The tokens in order, with both halves of any word like "can't". @param {number[]} indices */
  withVerbs(indices) {
    const verbs = indices.flatMap((index) => [index - 1, index]).filter((at) => this.isVerb(at));
    return ascending([...indices, ...verbs, ...verbs.map((verb) => verb + 1)]);
  }

  /** Whether the token has "n't" joined to it. @param {number} index */
  isVerb(index) {
    const { located } = this;
    return this.tokens[index + 1] === "n't" && located[index]?.end === located[index + 1].start;
  }
}

/** Punctuation and emoji are not. @param {string} token */
export function isWord(token) {
  return /[\p{L}\p{N}]/u.test(token);
}
