// Which unknown words are misspelt, and for what, as in tfvis/text/speller.py.

/** @import { Token } from "./tokens.js" */

/** @typedef {{english: string, foreign: string}} WordLists sorted, with a space around each word */

const LONGEST_WORD = 60;
const LONGEST_ACRONYM = 4;
const FOREIGN_SHARE = 1 / 3; // with more of its words foreign, a text is in another language
const SENTENCE_BREAKS = [".", "!", "?", "...", ":"];
const TITLES = "mr mrs ms dr prof st".split(" ");
const SMALL_WORDS = "a an and as at but by for in of on or the to with".split(" ");
const ADDRESS = /@|#[a-z]|:\/\/|www\.|\.(?:com|org|net)(?![a-z])/i;
const SHORTEST_SLIP = 4;
const LONGEST_SLIP = 24;
const MOST_STRETCHES = 4;
const SHORTEST_STEM = 3;
const OPPOSITE_PREFIXES = ["un", "in", "im", "il", "ir"];
const COINING_PREFIXES = ["un", "non", "re"];
const COINING_SUFFIXES = ["less", "ful", "ness", "ish", "able"];
const NEGATORS =
  "not n't no never hardly barely scarcely neither nor nothing nobody none nowhere without".split(
    " ",
  );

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
        (token) => inLowerCase(typed(token)) && !SMALL_WORDS.includes(token.form),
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
    if (foreign > FOREIGN_SHARE * words) corrections.clear();
    return corrections;
  }

  /** @param {string} form */
  #guess(form) {
    if (form.length > LONGEST_WORD || !/^[a-z]+$/.test(form)) return "";
    if (isListed(form, this.lists.english)) return "";
    return unstretched(form, this.ranks) || withoutSlip(form, this.ranks);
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
  const skipped = new Uint8Array(text.length);
  for (const { 0: chunk, index } of text.matchAll(/[^ \t\r\n]+/g)) {
    if (ADDRESS.test(chunk)) skipped.fill(1, index, index + chunk.length);
  }
  /** @type {Token[][]} */
  const sentences = [[]];
  let [before, end] = ["", 0];
  for (const token of tokens) {
    const stops = SENTENCE_BREAKS.includes(token.form) && !TITLES.includes(before);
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
  if (2 * capitals.length > letters.length) return form.length <= LONGEST_ACRONYM;
  const rest = letters.slice(2).join("");
  return !capitalExpected || rest !== rest.toLowerCase();
}

/** @typedef {Map<string, number>} Ranks each known word's row; the commonest come first */

/** With one or two letters for each run of three or more. @param {string} word @param {Ranks} ranks */
function unstretched(word, ranks) {
  const pieces = word.split(/(.)\1{2,}/); // the stretched letters are at the odd places
  const stretches = (pieces.length - 1) / 2;
  if (!stretches || stretches > MOST_STRETCHES || new Set(word).size === 1) return "";
  let spellings = [""];
  pieces.forEach((piece, at) => {
    const choices = at % 2 ? [piece, piece + piece] : [piece];
    spellings = spellings.flatMap((head) => choices.map((choice) => head + choice));
  });
  return byCommonness(spellings, ranks)[0] ?? "";
}

/** One slip away, unless that may reverse the meaning. @param {string} word @param {Ranks} ranks */
function withoutSlip(word, ranks) {
  if (word.length < SHORTEST_SLIP || word.length > LONGEST_SLIP) return "";
  const near = byCommonness(slipsOf(word), ranks).filter((known) => !negatesByChance(word, known));
  if (!near.length) return "";
  const [best] = near;
  if (OPPOSITE_PREFIXES.some((prefix) => near.includes(prefix + best))) return "";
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
  if (!NEGATORS.includes(known)) return false;
  if (haveSameLetters(word, known)) return false;
  return known.length <= SHORTEST_SLIP || word[0] !== known[0];
}

/** @param {string} word @param {string} known @param {Ranks} ranks */
function isCoined(word, known, ranks) {
  if (word.length !== known.length) return false;
  if (haveSameLetters(word, known)) return false;
  const prefixes = COINING_PREFIXES.filter((prefix) => word.startsWith(prefix));
  const suffixes = COINING_SUFFIXES.filter((suffix) => word.endsWith(suffix));
  const stems = [
    ...prefixes.map((prefix) => word.slice(prefix.length)),
    ...suffixes.map((suffix) => word.slice(0, -suffix.length)),
  ];
  return stems.some((stem) => stem.length >= SHORTEST_STEM && ranks.has(stem));
}
