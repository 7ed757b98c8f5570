// Finding and making elements. Strings only ever become text, never markup.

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

/** Replaces what an element holds. @param {string} id @param {Part[]} parts */
export function put(id, ...parts) {
  byId(id, HTMLElement).replaceChildren(...parts.filter(Boolean));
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

/** @param {Part[]} cells @param {Attributes} attributes The first cell heads the row. */
export function tableRow([head, ...cells], attributes = {}) {
  const others = cells.map((cell) => element("td", {}, cell));
  return element("tr", attributes, element("th", { scope: "row" }, head), ...others);
}

/** @param {Part[]} headings @param {HTMLElement[]} rows @param {Attributes} attributes */
export function tableOf(headings, rows, attributes = {}) {
  const heads = headings.map((heading) => element("th", { scope: "col" }, heading));
  const head = element("thead", {}, element("tr", {}, ...heads));
  return element("table", attributes, head, element("tbody", {}, ...rows));
}
