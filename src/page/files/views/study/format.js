// Number formats of the Study view.

/**
 * Formats `fraction` as a percentage without the % sign. Only exactly 0 and 1 give 0 and 100.
 * @param {number} fraction
 * @param {number} decimals
 */
export function formatPercentage(fraction, decimals) {
  const step = 10 ** -decimals;
  const value = Math.round(1e11 * fraction) / 1e9;
  if (value > 0 && value < step / 2) return `<${step.toFixed(decimals)}`;
  if (value < 100 && value >= 100 - step / 2) return `>${(100 - step).toFixed(decimals)}`;
  return value.toFixed(decimals);
}

/**
 * Formats the equity of a subset of a range. A sampled value has no decimals, since its sample is small.
 * @param {number | null} equity
 * @param {import("./spot.js").Result | null} result
 */
export function formatSubsetEquity(equity, result) {
  if (equity === null) return "";
  return result?.odds.exact ? `${formatPercentage(equity, 1)}%` : `≈${formatPercentage(equity, 0)}%`;
}

/** @param {number} combinations */
export function formatCombinationCount(combinations) {
  return combinations.toLocaleString("en-US", { maximumFractionDigits: 2 });
}
