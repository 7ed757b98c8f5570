// A text as it was typed, and short patterns of its words, as in tfvis/explain/typed.py.

import { ascending } from "./numbers.js";

/** @import { Token } from "./tokens.js" */

export class TypedText {
  /** @param {string} text @param {Token[]} located */
  constructor(text, located) {
    this.located = located;
    this.tokens = located.map((token) => token.form);
    this.words = located.map((token) => text.slice(token.start, token.end));
    this.nameable = this.tokens.map((token) => /[\p{L}\p{N}\p{So}]/u.test(token));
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

  /** In a word like "can't", the "n't" stands for both tokens. @param {number[]} indices */
  mergeVerbs(indices) {
    return ascending(indices.map((index) => (this.#endsVerb(index + 1) ? index + 1 : index)));
  }

  /** The tokens, with both halves of any such word. @param {number[]} indices */
  withVerbs(indices) {
    const merged = this.mergeVerbs(indices);
    const verbs = merged.filter((index) => this.#endsVerb(index)).map((index) => index - 1);
    return ascending([...merged, ...verbs]);
  }

  /** @param {number} index */
  #endsVerb(index) {
    const { located } = this;
    return this.tokens[index] === "n't" && located[index - 1]?.end === located[index].start;
  }
}
