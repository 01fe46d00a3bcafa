// A comparison's fits in one figure, and their parameters side by side.

import { h } from "../ui/dom.js";
import { ticksField } from "../ui/fields.js";
import { estimate, math } from "../ui/notation.js";
import { significant } from "../ui/numbers.js";
import { card, unconvergedBadge } from "../ui/parts.js";
import { table } from "../ui/table.js";
import { cornerFigure, relationFigure } from "./figures.js";
import { refitAddress } from "./job.js";
import { modelColumn } from "./ranking.js";

/** @import { Compared } from "./comparison.js" */

/**
 * The first-ranked fit, and tick boxes that overlay the others. The runner-up starts ticked.
 * @param {Compared} compared
 * @returns {[import("./fit.js").Shown, import("./figures.js").OverlayPicker]}
 */
function overlaid({ comparison: { table: rows, fits }, route, vocabulary }) {
  const [best, ...others] = rows;
  const fit = /** @type {FinishedFit} */ (fits[best.fit]);
  /** @type {[string, Child][]} */
  const members = others.map((row) => [
    fits[row.fit].id,
    [h("span", { title: row.description }, `Model ${row.label} `), unconvergedBadge(row.converged)],
  ]);
  const ids = members.map(([id]) => id);
  const asked = route.query.get("others")?.split(",") ?? ids.slice(0, 1);
  const query = new URLSearchParams(route.query);
  query.set("others", asked.filter((id) => ids.includes(id)).join());
  return [
    { fit, route: { ...route, query }, vocabulary },
    (_, settings) =>
      members.length > 0 &&
      h(
        "fieldset",
        {},
        h("legend", {}, `Overlay on model ${best.label}`),
        h("div", { class: "inline" }, ticksField(settings, "others", members)),
      ),
  ];
}

/** @param {Compared} compared */
export function relationsTab(compared) {
  const { comparison } = compared;
  const [shown, picker] = overlaid(compared);
  const refit = comparison.request
    ? refitAddress("comparisons", comparison)
    : refitAddress("fits", shown.fit);
  return relationFigure(shown, picker, refit);
}

/** @param {Compared} compared */
export function posteriorsTab(compared) {
  return [parametersByModel(compared), cornerFigure(...overlaid(compared))];
}

/** @param {Compared} compared */
function parametersByModel({ comparison: { table: rows, fits }, vocabulary }) {
  /** @type {(row: ComparisonRow, name: string) => Child} */
  function cell(row, name) {
    const { parameters, fixed, request } = /** @type {Result} */ (fits[row.fit].result);
    if (name in parameters) return estimate(parameters[name]);
    return name in fixed && name in request.priors && `${significant(fixed[name], 6)} (fixed)`;
  }
  const columns = Object.entries(vocabulary.parameters)
    .filter(([name]) => rows.some((row) => cell(row, name)))
    .map(([name, { symbol, meaning }]) => ({
      title: [math(symbol), name === "T_break" && " (keV)"],
      hint: meaning,
      cell: (/** @type {ComparisonRow} */ row) => cell(row, name),
      kind: "number",
    }));
  return card(
    "Parameters",
    h(
      "div",
      { class: "crowded" },
      table("Parameters by model", [modelColumn(fits), ...columns], rows),
    ),
    h(
      "small",
      {},
      "Medians with 68.3% intervals; scatters are in dex. Two modes are given apart, each with its share.",
    ),
  );
}
