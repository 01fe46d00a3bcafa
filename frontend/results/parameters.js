// Tables of a fit's parameters, from the rows that the server has rounded.

import { h } from "../ui/dom.js";
import { math, withErrors } from "../ui/notation.js";
import { fixed, percent, timesTenTo } from "../ui/numbers.js";
import { badge } from "../ui/parts.js";
import { table } from "../ui/table.js";

const POPULATION = /mu$|^(offset|width_ratio|weight_ratio)_/;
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
  return [h("b", {}, math(symbol)), " ", h("span", { class: "muted" }, math(words))];
}

/** @param {ParameterRow[]} rows */
function footnote(rows) {
  const bimodal = rows.some(({ values }) => values.length > 1);
  return h("small", {}, INTERVALS, bimodal && " Two modes are given apart, each with its share.");
}

/**
 * The relation's own parameters, in brief.
 * @param {ParameterRow[]} rows
 */
export function relationTable(rows) {
  const own = rows.filter(({ name }) => !POPULATION.test(name));
  const columns = [
    { title: "Parameter", cell: named },
    { title: "Value", cell: value, kind: "number" },
  ];
  return [table("Parameters", columns, own), footnote(own)];
}

/**
 * Every parameter, with its prior and its diagnostics.
 * @param {ParameterRow[]} rows
 */
export function posteriorTable(rows) {
  const kind = "number";
  /** @type {import("../ui/table.js").Column<ParameterRow>[]} */
  const columns = [
    { title: "Parameter", cell: named },
    { title: "Value", cell: value, kind },
    { title: "95.4% interval", cell: ({ values }) => interval(values[0]), kind },
    { title: "Skewness", cell: (row) => row.skewness, kind },
    { title: "R-hat", cell: ({ r_hat }) => r_hat != null && fixed(r_hat, 3), kind },
    {
      title: "Bulk ESS",
      cell: ({ ess_bulk }) => ess_bulk != null && Math.round(ess_bulk).toLocaleString("en"),
      kind,
    },
    { title: "Prior", cell: (row) => h("small", {}, row.prior) },
  ];
  return [table("All parameters", columns, rows), footnote(rows)];
}

/** @param {ParameterRow["values"][0]} value */
function interval({ interval95, exponent }) {
  return interval95 && interval95 + timesTenTo(exponent);
}
