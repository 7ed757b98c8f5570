// Which unknown words of a text are misspelt, as in tfvis/text/spelling/speller.py.

import { unslipped, unstretched } from "./guesses.js";
import { textRules } from "./rules.js";

/** @import { Ranks } from "./guesses.js" */
/** @import { Token } from "../model/tokens.js" */
/** @typedef {{english: string, foreign: string}} WordLists sorted, with a space around each word */

export class Speller {
  /** @param {Ranks} ranks @param {WordLists} lists */
  constructor(ranks, lists) {
    this.ranks = ranks;
    this.lists = lists;
  }

  /** The word to read, for each misspelt token. @param {string} text @param {Token[]} tokens */
  corrections(text, tokens) {
    /** @type {Map<Token, string>} */
    const corrections = new Map();
    let [words, foreign] = [0, 0];
    /** @param {Token} token */
    const typed = (token) => text.slice(token.start, token.end);
    for (const sentence of sentencesOf(text, tokens)) {
      const inTitleCase = !sentence.some(
        (token) => inLowerCase(typed(token)) && !textRules.smallWords.includes(token.form),
      );
      for (const token of sentence) {
        const { form } = token;
        const known = this.ranks.has(form);
        if (!known && !inLowerCase(typed(token)) && /^[a-z]+$/.test(form)) {
          const expected = inTitleCase || token === sentence[0];
          if (isName(typed(token), form, expected) && !unstretched(form, this.ranks)) continue;
        }
        const guess = known ? "" : this.#guess(form);
        const english = known || guess || isListed(form, this.lists.english);
        words++;
        if (!english || isListed(form, this.lists.foreign)) foreign++;
        if (guess) corrections.set(token, guess);
      }
    }
    if (foreign > textRules.foreignShare * words) corrections.clear();
    return corrections;
  }

  /** @param {string} form */
  #guess(form) {
    if (form.length > textRules.longestWord || !/^[a-z]+$/.test(form)) return "";
    if (isListed(form, this.lists.english)) return "";
    return unstretched(form, this.ranks) || unslipped(form, this.ranks);
  }
}

/** Halves the list where it stands: a Set would take long to build. @param {string} word @param {string} list */
function isListed(word, list) {
  let [low, high] = [0, list.length - 1]; // both are at spaces
  while (low < high) {
    const before = list.lastIndexOf(" ", (low + high) >> 1);
    const after = list.indexOf(" ", before + 1);
    const middle = list.slice(before + 1, after);
    if (middle === word) return true;
    if (middle < word) low = after;
    else high = before;
  }
  return false;
}

/**
 * Each sentence or line, as its tokens that are all letters and in no handle, tag or address.
 * @param {string} text @param {Token[]} tokens
 */
function sentencesOf(text, tokens) {
  const address = new RegExp(textRules.address, "i");
  const skipped = new Uint8Array(text.length);
  for (const { 0: chunk, index } of text.matchAll(/[^ \t\r\n]+/g)) {
    if (address.test(chunk)) skipped.fill(1, index, index + chunk.length);
  }
  /** @type {Token[][]} */
  const sentences = [[]];
  let [before, end] = ["", 0];
  for (const token of tokens) {
    const stops =
      textRules.sentenceBreaks.includes(token.form) && !textRules.titles.includes(before);
    if (stops || text.slice(end, token.start).includes("\n")) sentences.push([]);
    if (/^\p{L}+$/u.test(token.form) && !skipped[token.start]) sentences.at(-1)?.push(token);
    [before, end] = [token.form, token.end];
  }
  return sentences;
}

/** Python's `islower`. @param {string} typed */
function inLowerCase(typed) {
  return /\p{Lowercase}/u.test(typed) && !/[\p{Uppercase}\p{Lt}]/u.test(typed);
}

/** @param {string} typed @param {string} form @param {boolean} capitalExpected */
function isName(typed, form, capitalExpected) {
  const letters = [...typed];
  const capitals = letters.filter((letter) => /\p{Uppercase}/u.test(letter));
  if (2 * capitals.length > letters.length) return form.length <= textRules.longestAcronym;
  const rest = letters.slice(2).join("");
  return !capitalExpected || rest !== rest.toLowerCase();
}
