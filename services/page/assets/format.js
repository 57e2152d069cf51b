// Turns words, numbers and times into text for people.

/** @param {string} text */
function capitalize(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** @param {number} fraction From 0 to 1. */
function formatPercent(fraction) {
  return `${Math.round(100 * fraction)}%`;
}

/**
 * A whole number with its sign, unless it is zero.
 * @param {number} value
 */
function formatSigned(value) {
  const rounded = Math.round(value);
  if (rounded > 0) return `+${rounded}`;
  if (rounded < 0) return `−${-rounded}`;
  return "0";
}

/** @param {number} score A strategy's own, on any scale. */
function formatScore(score) {
  return String(Number(score.toPrecision(6)));
}

/** @param {number} micros */
function formatDuration(micros) {
  if (micros < 1_000) return `${micros} µs`;
  if (micros < 10_000) return `${(micros / 1_000).toFixed(1)} ms`;
  if (micros < 1_000_000) return `${(micros / 1_000).toFixed(0)} ms`;
  return `${(micros / 1_000_000).toFixed(1)} s`;
}

/** @param {number} milliseconds Since 1970. */
function formatDateTime(milliseconds) {
  if (milliseconds === 0) return "";
  const date = new Date(milliseconds);
  return date.toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

export { capitalize, formatDateTime, formatDuration, formatPercent, formatScore, formatSigned };
