// The little of NumPy that the page needs.

/** @param {number[]} values */
export function sum(values) {
  return values.reduce((total, value) => total + value, 0);
}

/** @param {number} start @param {number} stop */
export function range(start, stop) {
  return Array.from({ length: Math.max(0, stop - start) }, (_, index) => start + index);
}

/** The first of equals wins. @param {ArrayLike<number>} values */
export function argmax(values) {
  let best = 0;
  for (let index = 1; index < values.length; index++) {
    if (values[index] > values[best]) best = index;
  }
  return best;
}

/** @param {number[]} values */
export function ascending(values) {
  return [...new Set(values)].sort((a, b) => a - b);
}

/**
 * The product of `weights` with the values from `start` on, which are zero outside their length.
 * @param {number[]} weights @param {Float32Array} values
 */
export function dot(weights, values, start = 0) {
  const end = Math.min(weights.length, values.length - start);
  let total = 0;
  for (let index = Math.max(0, -start); index < end; index++) {
    total += weights[index] * values[start + index];
  }
  return total;
}

/** The first of equals wins. @template Item @param {Item[]} items @param {(item: Item) => number} size */
export function largest(items, size) {
  return items[argmax(items.map(size))];
}

/** @param {number} value @param {number} low @param {number} high */
export function clamped(value, low, high) {
  return Math.max(low, Math.min(high, value));
}

/** As it will be printed. @param {number} value @param {number} digits */
export function rounded(value, digits) {
  return Number(value.toFixed(digits)) || 0;
}

/** @param {number[]} logits */
export function softmax(logits) {
  const highest = Math.max(...logits);
  const odds = logits.map((logit) => Math.exp(logit - highest));
  const total = sum(odds);
  return odds.map((each) => each / total);
}

/** Along straight lines through the points, which go on past the ends. @param {number} x @param {number[]} xs @param {number[]} ys */
export function interpolated(x, xs, ys) {
  const passed = xs.findLastIndex((each) => each <= x);
  const at = clamped(passed, 0, xs.length - 2);
  return ys[at] + ((x - xs[at]) * (ys[at + 1] - ys[at])) / (xs[at + 1] - xs[at]);
}
