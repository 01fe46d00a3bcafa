// Numbers as people type them and as journals print them.

const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";

/**
 * NaN for anything but a plain number. A comma is refused: 1,500 has two readings.
 * @param {string} text
 */
export function parseNumber(text) {
  const plain = text
    .trim()
    .replaceAll("−", "-")
    .replace(/\s*[×x*]\s*10\^/, "e");
  const value = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(plain) ? Number(plain) : NaN;
  return Number.isFinite(value) ? value : NaN;
}

/**
 * @param {number} value
 * @param {number} decimals
 */
export function fixed(value, decimals) {
  const digits = Math.abs(value).toFixed(decimals);
  return value < 0 && Number(digits) !== 0 ? `−${digits}` : digits;
}

/** @param {number} exponent */
export function timesTenTo(exponent) {
  const digits = [...String(Math.abs(exponent))].map((digit) => SUPERSCRIPTS[Number(digit)]);
  return exponent === 0 ? "" : ` × 10${exponent < 0 ? "⁻" : ""}${digits.join("")}`;
}

/**
 * The power of ten that is worth factoring out of a number, or 0.
 * @param {number} size
 */
function scaleOf(size) {
  const exponent = size === 0 ? 0 : Math.floor(Math.log10(Math.abs(size)) + 1e-9);
  return exponent < -3 || exponent > 4 ? exponent : 0;
}

/**
 * @param {number} value
 * @param {number} [digits]
 */
export function significant(value, digits = 3) {
  const rounded = Number(value.toPrecision(digits));
  const scale = scaleOf(rounded);
  const mantissa = Number((rounded / 10 ** scale).toPrecision(digits));
  return String(mantissa).replace("-", "−") + timesTenTo(scale);
}

/**
 * A median and the offsets of its interval, rounded to two digits of the smaller offset.
 * @param {number} median
 * @param {Interval} interval
 */
export function rounded(median, [low, high]) {
  const scale = scaleOf(Math.max(Math.abs(median), high - low));
  const [value, minus, plus] = [median, median - low, high - median].map((n) => n / 10 ** scale);
  const smaller = Math.min(minus, plus) || Math.max(minus, plus) || 0.01;
  const decimals = Math.min(Math.max(1 - Math.floor(Math.log10(smaller) + 1e-9), 0), 12);
  return {
    value: fixed(value, decimals),
    minus: fixed(minus, decimals),
    plus: fixed(plus, decimals),
    factor: timesTenTo(scale),
  };
}

/**
 * To two decimals, unless that would read as no error at all.
 * @param {number} error
 */
export function standardError(error) {
  return error < 0.005 ? significant(error, 1) : fixed(error, 2);
}

/** @param {number} share */
export function percent(share) {
  if (share > 0 && share < 0.005) return "< 1%";
  return share < 1 && share >= 0.995 ? "> 99%" : `${Math.round(100 * share)}%`;
}

/**
 * @param {number} number
 * @param {string} noun
 */
export function count(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

/** @param {string} timestamp */
export function moment(timestamp) {
  return new Date(timestamp).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
}
