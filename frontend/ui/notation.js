// Symbols and measured values, set as in print.

import { h } from "./dom.js";
import { rounded } from "./numbers.js";
import { inPageTerms } from "./wording.js";

/**
 * Plain-text mathematics, in which _ starts a subscript and ^ a superscript.
 * @param {string} text
 * @returns {HTMLElement}
 */
export function math(text) {
  const parts = text.split(/([_^](?:\([^()]*\)|[−-]?[\p{L}\d]+(?:_\p{L}+)?))/u);
  return h(
    "span",
    { class: "math" },
    parts.map((part, index) =>
      index % 2
        ? h(part[0] === "_" ? "sub" : "sup", {}, math(part.slice(1).replace(/^\(|\)$/g, "")))
        : part,
    ),
  );
}

/** @param {{value: string, minus: string, plus: string, factor: string}} parts */
export function withErrors({ value, minus, plus, factor }) {
  const errors =
    minus === plus
      ? ` ± ${plus}`
      : h("span", { class: "errors" }, h("span", {}, ` +${plus}`), h("span", {}, ` −${minus}`));
  return h(
    "span",
    { class: "measured" },
    factor ? ["(", value, errors, ")", factor] : [value, errors],
  );
}

/**
 * The median with its 68% interval, or each mode's where there are two.
 * @param {Estimate} posterior
 * @returns {Child}
 */
export function estimate({ median, interval68, modes = [] }) {
  if (modes.length === 0) return withErrors(rounded(median, interval68));
  return modes.map((mode) =>
    h("div", {}, estimate(mode), h("small", {}, ` (${Math.round(100 * mode.share)}%)`)),
  );
}

/**
 * A sentence in which the parameters' symbols get their subscripts, and columns' names do not.
 * @param {string} text
 */
export function prose(text) {
  const parts = inPageTerms(text).split(/((?<![\w"])[Txw]_break\b|[α-ω]_\p{L}+)/u);
  return parts.map((part, index) => (index % 2 ? math(part) : part));
}
