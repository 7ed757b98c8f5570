// The constants that rules.py hands over from Python.

/**
 * @typedef {"maxTokens" | "maxCharacters" | "unknownRow" | "keyLimit" | "mostWords"
 *   | "neededShare" | "wordingShare" | "strongShare" | "leastMove" | "mostShown" | "smallEffect"
 *   | "smallShare" | "standsOut" | "noEffect" | "wordWindow" | "stretch" | "wholeText" | "context"
 *   | "shortestScale" | "thirdWordShare"} NumberName
 * @typedef {object} Tables
 * @property {Record<string, string>} foldings where case folding is not just lower case
 * @property {Record<string, string>} entities by name, with its semicolon
 * @property {string[]} lowEntities by number
 * @property {string} skipNote
 * @property {[string, string][]} parts the name and note of the rest, then of the baseline
 * @property {{earlier: string, later: string}} colours of two labels, by their order
 */

/** @type {Record<NumberName, number> & Tables} */
export const rules = JSON.parse(document.getElementById("rules")?.textContent ?? "");
