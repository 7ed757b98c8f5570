// How numbers, words and answers are spelled.

import { rounded } from "../model/numbers.js";

/** @import { Answer } from "../explain/answer.js" */

/** @param {string} text */
export function clipped(text, limit = 40) {
  const tidy = text
    .slice(0, 4 * limit)
    .trim()
    .replace(/\s+/g, " ");
  const characters = [...tidy];
  return characters.length <= limit ? tidy : `${characters.slice(0, limit - 1).join("")}…`;
}

/** @param {string} text */
export function quoted(text, limit = 40) {
  return `“${clipped(text, limit)}”`;
}

/** Such as "+1.5" and "−0.2". @param {number} number */
export function signed(number, digits = 1) {
  const sign = ["−", "", "+"][1 + Math.sign(rounded(number, digits))];
  return sign + Math.abs(number).toFixed(digits);
}

/** @param {number} share */
export function percent(share, digits = 0) {
  return `${(100 * share).toFixed(digits)}%`;
}

/** Such as "1 word" and "3 words". @param {number} count @param {string} noun */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** Such as "negative 97.0%". @param {Answer} answer */
export function answerOf({ labels, label, chances }, digits = 1) {
  return `${clipped(labels[label])} ${percent(chances[label], digits)}`;
}

/** The token's word in quotes, or "padding". @param {string[]} words @param {number} token */
export function wordAt(words, token, limit = 40) {
  return token in words ? quoted(words[token], limit) : "padding";
}

/** Eq. 6's two weights, such as: 80% “not” + 20% “so”. @param {number} location @param {string[]} words */
export function blendOf(location, words, limit = 40) {
  if (location <= -1 || location >= words.length) return "100% padding";
  const parts = [Math.floor(location), Math.floor(location) + 1].flatMap((token) => {
    const weight = 1 - Math.abs(location - token);
    return weight >= 0.005 ? `${percent(weight)} ${wordAt(words, token, limit)}` : [];
  });
  return parts.join(" + ");
}
