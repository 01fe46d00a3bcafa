// The form's question of how the sample was selected.

import { h } from "../ui/dom.js";
import { choiceField, fieldRow, numberField, optionalPart, textField } from "../ui/fields.js";
import { math } from "../ui/notation.js";
import { columnField, isCustom, quantity, withUnit } from "./quantities.js";
import { tableField } from "./table-field.js";

/** @import { Form } from "./quantities.js" */
/** @import { Choices } from "../ui/fields.js" */

const required = true;
/** @type {Choices} */
const VALUES = [
  ["true", "True values"],
  ["measured", "Measured values"],
];

/** @param {Form} form */
export function selectionSection(form) {
  const { draft } = form;
  const anyGiven = () => Object.values(draft.get("selection")).some((part) => part != null);
  return h(
    "fieldset",
    { class: "card stack" },
    h("legend", {}, "How was the sample selected?"),
    fieldRow(cuts(form, "x"), cuts(form, "y")),
    !isCustom(draft) && fluxLimit(form),
    errorCut(form),
    threshold(form),
    sigmoid(form),
    completeness(form),
    draft.region(anyGiven, (given) =>
      given
        ? null
        : h(
            "p",
            { class: "callout" },
            "With nothing given here, results state that no selection is modelled. ",
            "A selection that is left out biases the slope and the evolution.",
          ),
    ),
  );
}

/**
 * @param {Form} form
 * @param {AxisName} axis
 */
function cuts({ draft }, axis) {
  const { symbol, unit } = quantity(draft, axis);
  const options = { placeholder: "no cut" };
  return [
    numberField(draft, `selection.${axis}_min`, withUnit(`${symbol} at least`, unit), options),
    numberField(draft, `selection.${axis}_max`, withUnit(`${symbol} below`, unit), options),
  ];
}

/**
 * @param {Form} form
 * @param {string} path
 */
function width({ draft }, path) {
  return numberField(draft, `${path}.width`, "Width (dex)", { placeholder: "0, a sharp edge" });
}

/** @param {Form} form */
function fluxLimit(form) {
  const { draft } = form;
  const path = "selection.flux_limit";
  const band = `${path}.band`;
  /** @type {Record<string, unknown>} */
  const starts = { same: "same", column: { column: "" }, table: {} };
  const kind = () => {
    const given = draft.get(band);
    if (typeof given !== "object") return given;
    return "column" in given ? "column" : "table";
  };
  /** @type {Choices} */
  const kinds = [
    ["same", "The luminosity's own band, with no K-correction"],
    ["column", "Another band, for which the catalogue has a column"],
    ["table", "Another band, converted by a table that I upload"],
  ];
  const bandColumn = () =>
    fieldRow(
      columnField(form, `${band}.column`, "Flux or luminosity in that band", { required }),
      textField(draft, `${band}.unit`, "Its unit", {
        required,
        suggestions: ["erg/s/cm2", "1e-14 erg/s/cm2", "1e44 erg/s", "erg/s"],
      }),
    );
  const bandTable = () =>
    tableField(draft, band, "/api/tables/band", {
      label: "Conversion table",
      hint: "One row a grid point, with columns T (keV), z and ratio: 4π D_L² × flux, over L.",
    });
  return optionalPart(draft, path, { label: "A flux limit" }, () => [
    fieldRow(
      numberField(draft, `${path}.value`, "Flux (erg/s/cm²)", {
        required,
        placeholder: "e.g. 3e-14",
      }),
      width(form, path),
    ),
    choiceField(draft, band, "The limit's band", kinds, {
      required,
      get: kind,
      set: (chosen) => draft.set(band, structuredClone(starts[chosen])),
    }),
    draft.region(kind, (chosen) => [
      chosen === "column" && bandColumn(),
      chosen === "table" && bandTable(),
    ]),
  ]);
}

/** @param {Form} form */
function errorCut({ draft }) {
  const path = "selection.error_cut";
  /** @type {Choices} */
  const axes = [
    ["x", quantity(draft, "x").symbol],
    ["y", quantity(draft, "y").symbol],
  ];
  return optionalPart(draft, path, { label: "A cut on the size of the errors" }, () =>
    fieldRow(
      numberField(draft, `${path}.fraction`, "Largest fractional error", {
        required,
        hint: "0.25 for 25%, the paper's cut in T.",
      }),
      choiceField(draft, `${path}.axis`, "In", axes),
    ),
  );
}

/** @param {Form} form */
function threshold(form) {
  const path = "selection.threshold";
  const { noun } = quantity(form.draft, "y");
  return optionalPart(form.draft, path, { label: `A threshold in ${noun} for each object` }, () =>
    fieldRow(
      columnField(form, `${path}.column`, "Column of thresholds", {
        required,
        hint: `In the unit of the ${noun} column.`,
      }),
      width(form, path),
    ),
  );
}

/** @param {Form} form */
function sigmoid({ draft }) {
  const path = "selection.sigmoid";
  const [x, y] = [quantity(draft, "x"), quantity(draft, "y")];
  const start = isCustom(draft) ? { x_pivot: 1, y_pivot: 1 } : { x_pivot: 5, y_pivot: 1e44 };
  const label = `A sigmoid in ${y.noun}, ${x.noun} and redshift`;
  const placeholder = "0";
  const exponent = `a + b log(${y.symbol} / ${y.symbol}₀) + c log(${x.symbol} / ${x.symbol}₀) + d z`;
  /** @param {{symbol: string, unit: string}} axis */
  const pivot = ({ symbol, unit }) => withUnit(`${symbol}₀`, !isCustom(draft) ? unit : "");
  return optionalPart(draft, path, { label, start }, () => [
    h("p", {}, math(`S = 1 / (1 + e^−u), with u = ${exponent}`)),
    fieldRow(
      numberField(draft, `${path}.intercept`, "a", { required }),
      numberField(draft, `${path}.log_y`, "b", { placeholder }),
      numberField(draft, `${path}.log_x`, "c", { placeholder }),
      numberField(draft, `${path}.z`, "d", { placeholder }),
    ),
    fieldRow(
      numberField(draft, `${path}.y_pivot`, pivot(y), { required }),
      numberField(draft, `${path}.x_pivot`, pivot(x), { required }),
      choiceField(draft, `${path}.values`, "S takes", VALUES, { required }),
    ),
  ]);
}

/** @param {Form} form */
function completeness({ draft }) {
  const path = "selection.table";
  const columns = isCustom(draft) ? "y, z, optionally x" : "L (erg/s), z, optionally T (keV)";
  return optionalPart(draft, path, { label: "A completeness table", start: { values: "" } }, () => [
    choiceField(draft, `${path}.values`, "The table is in", VALUES, {
      required,
      hint: "Surveys mostly publish their completeness in true values.",
    }),
    draft.region(
      () => Boolean(draft.get(`${path}.values`)),
      (answered) =>
        answered &&
        tableField(draft, path, "/api/tables/completeness", {
          label: "Completeness table",
          hint: `One row a grid point, with columns ${columns}, and completeness (0 to 1).`,
          fields: () => ({ values: draft.get(`${path}.values`) }),
        }),
    ),
  ]);
}
