// Making elements, and spelling what they hold. Strings only ever become text, never markup.

import { rounded } from "../model/numbers.js";

/** @import { Answer } from "../model/network.js" */

/**
 * @typedef {Record<string, string | number | boolean | null>} Attributes null leaves one out
 * @typedef {Node | string} Part
 */

/** @template {HTMLElement} Kind @param {string} id @param {new () => Kind} kind */
export function byId(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new TypeError(`#${id} is not a ${kind.name}`);
  return found;
}

/** Replaces what an element holds. The keyboard's focus keeps its place. @param {string} id @param {Part[]} parts */
export function put(id, ...parts) {
  const place = byId(id, HTMLElement);
  const focused = [...place.querySelectorAll("button")].findIndex((each) => each.matches(":focus"));
  place.replaceChildren(...parts.filter(Boolean));
  place.querySelectorAll("button")[focused]?.focus({ preventScroll: true });
}

/** @param {string} id @param {boolean} isShown */
export function show(id, isShown) {
  byId(id, HTMLElement).hidden = !isShown;
}

/** @param {string} tag @param {Attributes} attributes @param {Part[]} parts */
export function element(tag, attributes, ...parts) {
  return withAttributes(document.createElement(tag), attributes, parts);
}

/** An SVG element. @param {string} tag @param {Attributes} attributes @param {Part[]} parts */
export function shape(tag, attributes, ...parts) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  return withAttributes(made, attributes, parts);
}

/** @template {Element} Made @param {Made} made @param {Attributes} attributes @param {Part[]} parts */
export function withAttributes(made, attributes, parts = []) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === null) made.removeAttribute(name);
    else made.setAttribute(name, String(value));
  }
  made.append(...parts);
  return made;
}

/** The page's own prose, in which **two stars** make a term bold. @param {string} prose */
export function withTerms(prose) {
  return prose.split("**").map((text, place) => (place % 2 ? element("b", {}, text) : text));
}

/** For the buttons in an element, whenever they are put there. @param {string} id @param {(button: HTMLButtonElement) => void} act */
export function onButton(id, act) {
  byId(id, HTMLElement).onclick = ({ target }) => {
    const button = target instanceof Element && target.closest("button");
    if (button) act(button);
  };
}

/** What `make` gives, or else why the reader's input was refused. @template Made @param {() => Made} make */
export function orProblem(make) {
  try {
    return make();
  } catch (error) {
    if (error instanceof RangeError) return error.message;
    throw error;
  }
}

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

/** Eq. 6's two weights, such as: 80% “not” + 20% “so”. @param {number} location @param {string[]} words */
export function blendOf(location, words, limit = 40) {
  if (location <= -1 || location >= words.length) return "100% padding";
  const parts = [Math.floor(location), Math.floor(location) + 1].flatMap((token) => {
    const weight = 1 - Math.abs(location - token);
    const word = token in words ? quoted(words[token], limit) : "padding";
    return weight >= 0.005 ? `${percent(weight)} ${word}` : [];
  });
  return parts.join(" + ");
}
