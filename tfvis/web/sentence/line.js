// What a filter read, and its part in the answer, as in tfvis/explain/views/lines.py.

import { isSkip } from "../explain/ledger.js";
import { rules } from "../model/rules.js";
import { clipped, quoted } from "../view/words.js";

/** @import { Reason } from "../explain/ledger.js" */
/** @import { Trace } from "../explain/trace.js" */

/**
 * @param {Trace} trace @param {number} filter @param {number} output
 * @param {number[]} read the tokens that it scored there
 */
export function filterLine(trace, filter, output, read) {
  const { activations, peak } = trace.passes[filter];
  const name = `Filter ${filter}`;
  if (activations[output] === 0) {
    return `${name} does not fire ${output === peak ? "on this text" : "here"}.`;
  }
  for (const reason of output === peak ? trace.reasons : []) {
    const firing = reason.firings.find((each) => each.filter === filter);
    if (!firing) continue;
    const found = foundBy(trace, read, firing.tokens, reason);
    return `${name} ${found}. ${partPlayed(trace, read, firing.effect, reason)}.`;
  }
  return `${name} ${foundBy(trace, read, read)} here, but pooling keeps only a stronger firing.`;
}

/**
 * Of words that stand apart, the ledger names both only if the answer needs both.
 * @param {Trace} trace @param {number[]} read @param {number[]} named @param {Reason} [reason]
 */
function foundBy({ typed }, read, named, reason) {
  if (!named.length) return "fires on no word in particular";
  const found = `reads ${quoted(typed.spell(named), 120)}`;
  if (reason && isSkip(reason) && reason.tokens.join() === named.join()) {
    return `${found} across a gap`;
  }
  const reached = read.filter((token) => !typed.withVerbs(named).includes(token));
  return reached.length ? `${found}, and reaches ${quoted(typed.spell(reached), 120)}` : found;
}

/** @param {Trace} trace @param {number[]} read @param {number} effect @param {Reason} reason */
function partPlayed({ typed, answer }, read, effect, reason) {
  if (Math.abs(effect) < rules.noEffect) return "It barely affects the answer";
  const [own, whole] = [effect, reason.effect].map((each) => Math.abs(each).toFixed(1));
  const spelled = clipped(typed.spell(reason.tokens), 120);
  if (!spelled || Math.abs(reason.effect) < rules.noEffect) {
    const cancelled = spelled ? ", which other filters cancel" : "";
    return `It gives ${own} towards ${answer.labels[answer.favoured(effect)]}${cancelled}`;
  }
  const towards = `towards ${answer.labels[reason.firings[0].towards]}`;
  if (effect * reason.effect < 0) {
    return `It holds “${spelled}” back by ${own}, but other filters bring it to ${whole} ${towards}`;
  }
  const whose = spelled === clipped(typed.spell(read), 120) ? "" : ` for “${spelled}”`;
  if (own === whole) return `It gives ${own} ${towards}${whose}`;
  if (Math.abs(effect) < Math.abs(reason.effect)) {
    return `It gives ${own} of the ${whole} ${towards}${whose}`;
  }
  return `It gives ${own} ${towards}${whose}, which other filters cut to ${whole}`;
}
