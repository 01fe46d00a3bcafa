// Tables of a fit's parameters, from the rows that the server has rounded.

import { h } from "../ui/dom.js";
import { math, withErrors } from "../ui/notation.js";
import { fixed, percent, timesTenTo } from "../ui/numbers.js";
import { badge } from "../ui/parts.js";
import { table } from "../ui/table.js";

const POPULATION = /mu$|^(offset|width_ratio|weight_ratio)_/;
/** Each of these stands under the parameter that it gives in other terms. */
const RESTATES = new Map([
  ["normalisation", "alpha"],
  ["sigma_ln", "sigma"],
]);
const INTERVALS = "Medians with equal-tailed 68.3% intervals.";

/** @param {ParameterRow} row */
function value({ values, unit }) {
  return values.map(({ share, median, minus, plus, exponent }) => {
    const factor = timesTenTo(exponent);
    return h(
      "div",
      {},
      minus == null || plus == null
        ? [median + factor, " ", badge("fixed", "plain")]
        : withErrors({ value: median, minus, plus, factor }),
      unit && h("span", { class: "muted" }, ` ${unit}`),
      share != null && [" ", badge(percent(share), "info")],
    );
  });
}

/** @param {ParameterRow} row */
function named({ symbol, meaning, unit }) {
  // The unit stands beside the value.
  const words = meaning.replace(` (${unit})`, "").replace(", in y's unit", "");
  return [
    h("b", { title: words, class: "unbroken" }, math(symbol)),
    h("span", { class: "muted meaning" }, " ", math(words.replace(" + ", "\u00a0+\u00a0"))),
  ];
}

/**
 * The rows in reading order, without those that say nothing about this model.
 * @param {ParameterRow[]} rows
 * @param {Result} result
 */
function relevant(rows, { fixed: held, request }) {
  /** @param {string} name */
  const has = (name) => rows.some((row) => row.name === name);
  const hasBreak = has("beta_break");
  /** @param {ParameterRow} row */
  const place = ({ name }) => {
    const parent = rows.findIndex((row) => row.name === RESTATES.get(name));
    return parent < 0 ? rows.findIndex((row) => row.name === name) : parent + 0.5;
  };
  return rows
    .filter(({ name }) => !(name in held) || name in request.priors)
    .filter(({ name }) => has("total_evolution") || !name.startsWith("expected_evolution"))
    .toSorted((first, second) => place(first) - place(second))
    .map((row) =>
      row.name === "beta" ? { ...row, meaning: hasBreak ? "slope above the break" : "slope" } : row,
    );
}

/** @param {ParameterRow[]} rows */
function footnote(rows) {
  const bimodal = rows.some(({ values }) => values.length > 1);
  return h("small", {}, INTERVALS, bimodal && " Two modes are given apart, each with its share.");
}

/**
 * The relation's own parameters, in brief.
 * @param {ParameterRow[]} rows
 * @param {Result} result
 */
export function relationTable(rows, result) {
  const own = relevant(rows, result).filter(({ name }) => !POPULATION.test(name));
  const columns = [
    { title: "Parameter", cell: named },
    { title: "Value", cell: value, kind: "number" },
  ];
  return [table("Parameters", columns, own), footnote(own)];
}

/**
 * Every parameter, with its prior and its diagnostics.
 * @param {ParameterRow[]} rows
 * @param {Result} result
 */
export function posteriorTable(rows, result) {
  const kind = "number";
  /** @type {import("../ui/table.js").Column<ParameterRow>[]} */
  const columns = [
    { title: "Parameter", cell: named },
    { title: "Value", cell: value, kind },
    { title: "95.4% interval", cell: ({ values }) => values.map(interval), kind },
    { title: "Skewness", cell: (row) => row.skewness, kind },
    { title: "R-hat", cell: ({ r_hat }) => r_hat != null && fixed(r_hat, 3), kind },
    {
      title: "Bulk ESS",
      cell: ({ ess_bulk }) => ess_bulk != null && Math.round(ess_bulk).toLocaleString("en"),
      kind,
    },
    { title: "Prior", cell: (row) => h("small", {}, row.prior) },
  ];
  const own = relevant(rows, result);
  return [h("div", { class: "crowded" }, table("All parameters", columns, own)), footnote(own)];
}

/** @param {ParameterRow["values"][0]} value */
function interval({ interval95, exponent }) {
  return interval95 && h("div", {}, interval95 + timesTenTo(exponent));
}
