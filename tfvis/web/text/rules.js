// The constants that tokenizer.py hands over from Python.

/**
 * @typedef {"maxTokens" | "maxCharacters" | "longestGap" | "shortestSlip" | "longestSlip"
 *   | "mostStretches" | "shortestStem" | "longestWord" | "longestAcronym"
 *   | "foreignShare"} TextNumber
 * @typedef {"noAmount" | "opening" | "closing" | "stopping" | "address"
 *   | "hidden"} TextString
 * @typedef {"lowEntities" | "sentenceEnds" | "negators" | "oppositePrefixes" | "coiningPrefixes"
 *   | "coiningSuffixes" | "sentenceBreaks" | "titles" | "smallWords"} TextList
 */

/**
 * @type {Record<TextNumber, number> & Record<TextString, string> & Record<TextList, string[]>
 *   & Record<"foldings" | "entities", Record<string, string>>}
 */
export const textRules = JSON.parse(document.getElementById("rules")?.textContent ?? "").text;
