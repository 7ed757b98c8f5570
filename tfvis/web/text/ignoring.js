// Takes phrases out of a text's tokens, as in tfvis/text/ignoring.py.

import { textRules } from "./rules.js";

/** @typedef {string[][]} Phrase the runs of tokens between its gaps */

/**
 * The indices of the tokens that stay. Where own_words.py hid a word of a phrase, any token that
 * `mayBeName` matches.
 * @param {Phrase[]} phrases @param {string[]} forms @param {(index: number) => boolean} mayBeName
 */
export function keptTokens(phrases, forms, mayBeName) {
  const taken = forms.map(() => false);
  /** @param {string} form @param {number} at */
  const isAt = (form, at) =>
    form === forms[at] || (form === textRules.hidden && at < forms.length && mayBeName(at));
  forms.forEach((_, start) => {
    for (const parts of phrases) {
      if (isAt(parts[0][0], start)) taken.fill(true, start, endOfPhrase(parts, forms, start, isAt));
    }
  });
  return withoutLooseMarks(forms, taken);
}

/**
 * Where the shortest match from `start` ends, or `start` if there is none.
 * @param {Phrase} parts @param {string[]} forms @param {number} start
 * @param {(form: string, at: number) => boolean} isAt
 */
function endOfPhrase(parts, forms, start, isAt) {
  let starts = new Set([start]);
  /** @type {number[]} */
  let ends = [];
  for (const part of parts) {
    const found = [...starts].filter((at) => part.every((form, step) => isAt(form, at + step)));
    ends = found.map((at) => at + part.length);
    starts = new Set();
    for (const end of ends) {
      for (let at = end; at <= end + textRules.longestGap && at < forms.length; at++) {
        starts.add(at);
        if (textRules.sentenceEnds.includes(forms[at])) break;
      }
    }
  }
  return ends.length ? Math.min(...ends) : start;
}

/** @param {string[]} forms @param {boolean[]} taken */
function withoutLooseMarks(forms, taken) {
  const { opening, closing, stopping } = textRules;
  /** @param {number} index @param {string} marks */
  const madeOf = (index, marks) => [...forms[index]].every((each) => marks.includes(each));
  const lastWord = taken
    .map((gone, at) => gone || madeOf(at, closing + stopping))
    .lastIndexOf(false);
  /** @type {number[]} */
  const kept = [];
  let loose = "";
  for (let index = 0; index < forms.length; index++) {
    if (taken[index]) {
      while (kept.length && madeOf(kept[kept.length - 1], opening)) kept.pop();
      const afterWord = kept.length > 0 && !madeOf(kept[kept.length - 1], stopping);
      loose = afterWord && index < lastWord ? closing : closing + stopping;
    } else if (!madeOf(index, loose)) {
      kept.push(index);
      loose = "";
    }
  }
  return kept;
}
