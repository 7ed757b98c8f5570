// A sentence with a blank, filled with longer and longer gaps, as in tfvis/negation/frames.py.

import { rules } from "../model/rules.js";
import { isWord } from "../model/typed.js";

/** @import { Tokenizer } from "../model/tokens.js" */

/**
 * The frame with nothing in its blank, then with each filler, shortest first. `before` and `after`
 * are the words on each side of the blank. Throws a RangeError that says what is wrong.
 * @param {string} frame @param {string[]} fillers @param {Tokenizer} tokenizer
 */
export function fill(frame, fillers, tokenizer) {
  const sides = frame.split(/_{2,}/);
  if (sides.length !== 2) throw new RangeError("The frame needs exactly one blank, written ___.");
  const distinct = [...new Set(["", ...fillers.map((filler) => filler.trim())])];
  if (distinct.length > rules.mostFillers + 1) {
    throw new RangeError(`The limit is ${rules.mostFillers} fillers.`);
  }
  const [start, end] = sides.map((side) => tokenizer.locate(side).map((token) => token.form));
  const [before, next] = [start.findLastIndex(isWord), end.findIndex(isWord)];
  if (before < 0 || next < 0) throw new RangeError("The blank needs a word on each side.");
  const filled = distinct.map((filler) => {
    const spaced = `${sides[0]} ${filler} ${sides[1]}`.trim().replace(/\s+/g, " ");
    const text = spaced.replaceAll(" ,", ",");
    const { length } = tokenizer.locate(text);
    if (length > rules.longestFrame) {
      throw new RangeError(`A filled frame can have up to ${rules.longestFrame} tokens.`);
    }
    const after = length - end.length + next;
    return { text, before, after, gap: after - before - 1 };
  });
  return filled.sort((a, b) => a.gap - b.gap);
}
