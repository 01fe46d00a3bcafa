// The choice of models and of sub-samples.

import { h } from "../ui/dom.js";
import {
  choiceField,
  fieldRow,
  foldedSection,
  numbersField,
  tickField,
  ticksField,
} from "../ui/fields.js";
import { math } from "../ui/notation.js";
import { significant } from "../ui/numbers.js";
import { button } from "../ui/parts.js";
import { columnField, isCustom, quantity, withUnit } from "./quantities.js";

/** @import { Form } from "./quantities.js" */

/** @param {Form} form */
export function modelsSection({ draft, vocabulary }) {
  // Evolution needs redshifts. A model that is ticked already stays, so that it can be unticked.
  const offered = vocabulary.models.filter(
    ({ name, gamma, gamma_sigma }) =>
      draft.get("columns.z") || !(gamma || gamma_sigma) || draft.get("models").includes(name),
  );
  const names = offered.map(({ name }) => name);
  /** @param {string[]} models */
  const choose = (models) => () => draft.update({ models, paper: undefined });
  const chosen = () => [
    h(
      "div",
      { class: "models" },
      ticksField(
        draft,
        "models",
        offered.map(({ name, description }) => [name, [h("b", {}, name), description]]),
      ),
    ),
    h("div", { class: "actions" }, button("All", choose(names)), button("Only 0", choose(["0"]))),
    draft.region(
      () => equation(draft),
      (text) => h("p", { class: "equation" }, math(text)),
    ),
    h(
      "small",
      {},
      "These are the models of Ebrahimpour et al. 2018, “the paper” in these pages. ",
      draft.get("columns.z")
        ? math(
            "An evolving normalisation frees γ, and an evolving scatter γ_σ; otherwise they are 0. ",
          )
        : "Those that evolve need a redshift column. ",
      math("A broken power law has the slope β_break below its break."),
    ),
  ];
  const paper = () => [
    h("p", {}, "The paper's analysis: the ten models, and the sub-samples at 2 and 3 keV."),
    h("div", { class: "actions" }, button("Choose models instead", choose(names))),
  ];
  return h(
    "fieldset",
    { class: "card stack" },
    h("legend", {}, "Which models?"),
    draft.region(
      () => draft.get("paper"),
      (isPaper) => (isPaper ? paper() : chosen()),
    ),
  );
}

/**
 * The general model, with the form's conventions.
 * @param {import("../ui/draft.js").Draft} draft
 */
function equation(draft) {
  const custom = isCustom(draft);
  /** @type {(symbol: string, power: number, pivot: number, unit?: string) => string} */
  function logarithm(symbol, power, pivot, unit = "") {
    const factor = power ? ` E(z)^(${significant(power)})` : "";
    const divisor = pivot === 1 && !unit ? "" : ` / ${significant(pivot)}${unit}`;
    return `log(${symbol}${factor}${divisor})`;
  }
  const [yPower, yPivot] = [draft.get("y_ez_power") ?? (custom ? 0 : -1), draft.get("y_pivot")];
  const [xPower, xPivot] = [draft.get("x_ez_power"), draft.get("pivot") ?? (custom ? 1 : 5)];
  const y = logarithm(custom ? "y" : "L", yPower, yPivot);
  const x = logarithm(custom ? "x" : "T", xPower, xPivot, custom ? "" : " keV");
  if (!draft.get("columns.z")) return `${y} = α + β ${x} ± σ`;
  const time = draft.get("time_factor") === "1+z" ? "1 + z" : "E(z)";
  const reference = draft.get("reference_redshift");
  const relative = reference ? ` over its value at z = ${reference}` : "";
  return `${y} = α + β ${x} + γ log F ± σ F^γ_σ, with F = ${time}${relative}`;
}

/** @param {Form} form */
export function splitSection(form) {
  const { draft, vocabulary } = form;
  const { noun, unit } = quantity(draft, "x");
  const kind = () => draft.get("split") && (draft.get("split.column") == null ? "x" : "column");
  /** @type {Record<string, object>} */
  const starts = { x: {}, column: { column: "" } };
  const ownModels = () => Boolean(draft.get("split.models"));
  const models = () => [
    tickField(draft, "split.models", "Fit other models to the sub-samples than to the whole", {
      get: ownModels,
      set: (on) => draft.set("split.models", on ? ["0"] : undefined),
    }),
    draft.region(ownModels, (own) => {
      /** @type {[string, string][]} */
      const members = vocabulary.models.map(({ name }) => [name, name]);
      return (
        own && h("div", { class: "nested inline" }, ticksField(draft, "split.models", members))
      );
    }),
  ];
  const byX = () =>
    numbersField(draft, "split.at", withUnit("Split at", unit), {
      required: true,
      placeholder: "e.g. 2, 3",
      hint: "Each value gives one sub-sample below it and one above.",
    });
  const byColumn = () =>
    fieldRow(
      columnField(form, "split.column", "Column", { required: true, any: true }),
      numbersField(draft, "split.at", "Split at", {
        hint: "Left empty, each value of the column gives one sub-sample.",
      }),
    );
  return foldedSection(
    draft,
    "Sub-samples",
    ["split"],
    choiceField(
      draft,
      "split",
      "Split the sample",
      [
        [undefined, "No"],
        ["x", `By ${noun}`],
        ["column", "By a column"],
      ],
      { get: kind, set: (chosen) => draft.set("split", structuredClone(starts[chosen])) },
    ),
    draft.region(kind, (chosen) => chosen && [chosen === "x" ? byX() : byColumn(), models()]),
  );
}
