// The known word that one misspelt word stands for, as in tfvis/text/spelling/guesses.py.

import { textRules } from "./rules.js";

/** @typedef {Map<string, number>} Ranks each known word's row; the commonest come first */

/** With one or two letters for each run of three or more. @param {string} word @param {Ranks} ranks */
export function unstretched(word, ranks) {
  const pieces = word.split(/(.)\1{2,}/); // the stretched letters are at the odd places
  const stretches = (pieces.length - 1) / 2;
  if (!stretches || stretches > textRules.mostStretches || new Set(word).size === 1) return "";
  let spellings = [""];
  pieces.forEach((piece, at) => {
    const choices = at % 2 ? [piece, piece + piece] : [piece];
    spellings = spellings.flatMap((head) => choices.map((choice) => head + choice));
  });
  return byCommonness(spellings, ranks)[0] ?? "";
}

/** One slip away, unless that may reverse the meaning. @param {string} word @param {Ranks} ranks */
export function unslipped(word, ranks) {
  if (word.length < textRules.shortestSlip || word.length > textRules.longestSlip) return "";
  const near = byCommonness(slipsOf(word), ranks).filter((known) => !negatesByChance(word, known));
  if (!near.length) return "";
  const [best] = near;
  if (textRules.oppositePrefixes.some((prefix) => near.includes(prefix + best))) return "";
  return isCoined(word, best, ranks) ? "" : best;
}

/** Only the known ones. @param {string[]} words @param {Ranks} ranks */
function byCommonness(words, ranks) {
  const known = words.filter((word) => ranks.has(word));
  return known.sort((first, second) => Number(ranks.get(first)) - Number(ranks.get(second)));
}

/** @param {string} word */
function slipsOf(word) {
  const found = [];
  for (let at = 0; at <= word.length; at++) {
    const [head, tail] = [word.slice(0, at), word.slice(at)];
    if (tail) found.push(head + tail.slice(1));
    if (tail.length > 1) found.push(head + tail[1] + tail[0] + tail.slice(2));
    for (const letter of "abcdefghijklmnopqrstuvwxyz") {
      found.push(head + letter + tail, head + letter + tail.slice(1));
    }
  }
  for (const { index } of word.matchAll(/(.)\1/g)) {
    const single = word.slice(0, index) + word.slice(index + 1);
    for (let at = 0; at < single.length; at++)
      found.push(single.slice(0, at + 1) + single.slice(at));
  }
  return found;
}

/** @param {string} word @param {string} other */
function haveSameLetters(word, other) {
  return [...word, ...other].every((letter) => word.includes(letter) && other.includes(letter));
}

/** @param {string} word @param {string} known */
function negatesByChance(word, known) {
  if (!textRules.negators.includes(known)) return false;
  if (haveSameLetters(word, known)) return false;
  return known.length <= textRules.shortestSlip || word[0] !== known[0];
}

/** @param {string} word @param {string} known @param {Ranks} ranks */
function isCoined(word, known, ranks) {
  if (word.length !== known.length) return false;
  if (haveSameLetters(word, known)) return false;
  const prefixes = textRules.coiningPrefixes.filter((prefix) => word.startsWith(prefix));
  const suffixes = textRules.coiningSuffixes.filter((suffix) => word.endsWith(suffix));
  const stems = [
    ...prefixes.map((prefix) => word.slice(prefix.length)),
    ...suffixes.map((suffix) => word.slice(0, -suffix.length)),
  ];
  return stems.some((stem) => stem.length >= textRules.shortestStem && ranks.has(stem));
}
