// The constants that rules.py hands over from Python.

/**
 * @typedef {"unknownRow" | "keyLimit" | "neededShare" | "thirdWordShare" | "wordingShare"
 *   | "strongShare" | "leastMove" | "realJointEffect" | "jointShare" | "mostTested" | "mostShown"
 *   | "likelyJointEffect" | "bandShare"
 *   | "smallEffect" | "smallShare" | "standsOut" | "takesASide" | "noEffect" | "wordWindow"
 *   | "stretch" | "tapMatters" | "wholeText" | "context" | "shortestScale" | "mostCorrections"
 *   | "mostFillers" | "longestFrame" | "pairExcerpt"} NumberName
 * @typedef {"unknownWords" | "noneStandsOut" | "nothingFired" | "tooWeak" | "theyCancel"
 *   | "theRest" | "baseline" | "noWords" | "skip" | "pairTest" | "hidden"} WordingName
 * @typedef {object} Tables
 * @property {[name: string, frame: string, fillers: string][]} presets
 * @property {Record<string, string>} notes on the rows that follow the reasons
 * @property {Record<WordingName, string>} wording
 */

/** @type {Record<NumberName, number> & Tables} */
export const rules = JSON.parse(document.getElementById("rules")?.textContent ?? "");
