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
import { button } from "../ui/parts.js";
import { columnField, isCustom, quantity, withUnit } from "./quantities.js";

/** @import { Form } from "./quantities.js" */

/** @param {Form} form */
export function modelsSection({ draft, vocabulary }) {
  const names = vocabulary.models.map(({ name }) => name);
  /** @param {string[]} models */
  const choose = (models) => () => draft.update({ models, paper: undefined });
  const chosen = () => [
    h(
      "div",
      { class: "models" },
      ticksField(
        draft,
        "models",
        vocabulary.models.map(({ name, description }) => [name, [h("b", {}, name), description]]),
      ),
    ),
    h(
      "div",
      { class: "actions" },
      button("All ten", choose(names)),
      button("Only 0", choose(["0"])),
    ),
    h("p", { class: "equation" }, math(equation(isCustom(draft)))),
    h(
      "small",
      {},
      math(
        "An evolving normalisation frees γ, and an evolving scatter γ_σ; otherwise they are 0. ",
      ),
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

/** @param {boolean} custom */
function equation(custom) {
  const relation = custom ? "log y = α + β log x" : "log(L / E(z)) = α + β log(T / pivot)";
  return `${relation} + γ log E(z) ± σ E(z)^γ_σ`;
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
