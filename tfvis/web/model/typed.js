// A text as it was typed, and short patterns of its words, as in tfvis/text/typed.py.

import { ascending } from "./numbers.js";

/** @import { Token } from "./tokens.js" */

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
