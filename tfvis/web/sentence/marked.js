// A text with marks on its words and an arc over a pair, as in tfvis/charts/markup.py.

import { ascending, range } from "../model/numbers.js";
import { rules } from "../model/rules.js";
import { element } from "../view/elements.js";
import { clipped, signed } from "../view/words.js";

/** @import { Reason } from "../explain/ledger.js" */
/** @import { Trace } from "../explain/trace.js" */

/**
 * Each word takes the colour and the sign of the first reason that holds it.
 * @param {Trace} trace @param {Reason} [capture] the reason to draw an arc over
 */
export function markedSentence({ typed, shown, answer }, capture) {
  /** @type {Map<number, Reason>} */
  const marks = new Map();
  for (const reason of shown.toReversed()) {
    for (const token of typed.withVerbs(reason.tokens)) marks.set(token, reason);
  }
  const ends = typed.withVerbs(capture?.tokens ?? []);
  const underArc = range(ends[0] ?? 0, (ends.at(-1) ?? -1) + 1);
  const count = typed.words.length;
  let tokens = range(0, Math.min(count, rules.wholeText));
  if (count > rules.wholeText && marks.size) {
    const near = [...marks.keys()].flatMap((at) =>
      range(at - rules.context, at + rules.context + 1),
    );
    tokens = ascending([...near, ...underArc]).filter((token) => token >= 0 && token < count);
  }

  const sentence = element("span", { class: "marked", dir: "auto" });
  const arc = element("span", { class: "arc" });
  /** @type {HTMLElement | undefined} */
  let mark;
  tokens.forEach((token, place) => {
    const before = tokens[place - 1] ?? -1;
    const space = token > before + 1 ? " [ … ] " : typed.spaceBefore(token);
    const [word, reason] = [clipped(typed.words[token]), marks.get(token)];
    const isUnder = underArc.includes(token);
    if (reason && reason === marks.get(before) && isUnder === underArc.includes(before)) {
      mark?.append(space, word);
      return;
    }
    const line = isUnder ? arc : sentence;
    if (token === underArc[0]) sentence.append(space, arc);
    else line.append(space);
    if (reason) {
      const style = `--class:${answer.colours[reason.firings[0].towards]}`;
      mark = element("mark", { style, "data-sign": signed(answer.way * reason.effect)[0] }, word);
    }
    line.append((reason && mark) || word);
  });
  if (tokens[tokens.length - 1] < count - 1) sentence.append(" [ … ]");
  return sentence;
}
