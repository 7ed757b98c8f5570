// Finding and making elements. Strings only ever become text, never markup.

/** @template {HTMLElement} Kind @param {string} id @param {new () => Kind} kind */
export function byId(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof kind)) throw new TypeError(`#${id} is not a ${kind.name}`);
  return found;
}

/** @param {string} id @param {string} text */
export function say(id, text) {
  byId(id, HTMLElement).textContent = text;
}

/**
 * @param {string} tag @param {Record<string, string>} attributes
 * @param {(Node | string)[]} parts
 */
export function element(tag, attributes, ...parts) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...parts);
  return made;
}

/** @param {string} text */
export function clipped(text, limit = 40) {
  const characters = [
    ...text
      .slice(0, 4 * limit)
      .trim()
      .replace(/\s+/g, " "),
  ];
  if (characters.length <= limit) return characters.join("");
  return `${characters.slice(0, limit - 1).join("")}…`;
}
