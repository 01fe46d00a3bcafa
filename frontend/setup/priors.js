// Priors changed, and parameters fixed.

import { h } from "../ui/dom.js";
import { choiceField, fieldRow, foldedSection, labelled, numberField } from "../ui/fields.js";
import { math } from "../ui/notation.js";
import { button } from "../ui/parts.js";
import { isCustom } from "./quantities.js";

/** @import { Form } from "./quantities.js" */

const RANGE = { low: "From", high: "To" };

/** @type {Record<string, {title: string, needs: Record<string, string>}>} */
const DISTRIBUTIONS = {
  uniform: { title: "Uniform", needs: RANGE },
  log_uniform: { title: "Log-uniform", needs: RANGE },
  normal: { title: "Normal", needs: { loc: "Mean", scale: "Sd" } },
  log_normal: { title: "Log-normal", needs: { loc: "Mean of ln", scale: "Sd of ln" } },
  cauchy: { title: "Cauchy", needs: { loc: "Centre", scale: "Scale" } },
  gamma_precision: { title: "Gamma on 1/value²", needs: { shape: "Shape", rate: "Rate" } },
};

/** @param {Form} form */
export function priorsSection(form) {
  const { draft, vocabulary } = form;
  const otherBreak = isCustom(draft) ? "T_break" : "x_break";
  const changed = () => Object.keys(draft.get("priors"));

  /** @param {string[]} names */
  function adder(names) {
    const others = Object.entries(vocabulary.parameters).filter(
      ([name]) => name !== otherBreak && !names.includes(name),
    );
    const menu = h(
      "select",
      { name: "priors" },
      others.map(([value, { symbol, meaning }]) => h("option", { value }, `${symbol}: ${meaning}`)),
    );
    const add = () => draft.set(`priors.${menu.value}`, { distribution: "normal" });
    return fieldRow(labelled("Parameter", menu), button("Change or fix it", add));
  }

  return foldedSection(
    draft,
    "Priors",
    ["priors"],
    h(
      "small",
      {},
      isCustom(draft) ? "The defaults scale with the sample. " : "The defaults are the paper's. ",
      "Every result lists the priors that it used.",
    ),
    draft.region(changed, (names) => [names.map((name) => priorRow(form, name)), adder(names)]),
  );
}

/**
 * @param {Form} form
 * @param {string} name
 */
function priorRow({ draft, vocabulary }, name) {
  const path = `priors.${name}`;
  const { symbol, meaning } = vocabulary.parameters[name];
  const kind = () => draft.get(`${path}.distribution`) ?? "fixed";
  /** @type {[string, string][]} */
  const kinds = Object.entries(DISTRIBUTIONS).map(([key, { title }]) => [key, title]);

  /** @param {string} chosen */
  function fields(chosen) {
    if (chosen === "fixed") return numberField(draft, `${path}.fixed`, "At", { required: true });
    const { needs } = DISTRIBUTIONS[chosen];
    return Object.entries({ ...needs, ...RANGE }).map(([key, label]) =>
      numberField(draft, `${path}.${key}`, label, {
        required: key in needs,
        placeholder: key in needs ? "" : "no bound",
      }),
    );
  }

  return h(
    "fieldset",
    { class: "nested" },
    h("legend", {}, math(`${symbol}: ${meaning}`)),
    fieldRow(
      choiceField(draft, `${path}.distribution`, "Prior", [["fixed", "Fixed"], ...kinds], {
        get: kind,
        set: (chosen) => draft.set(path, chosen === "fixed" ? {} : { distribution: chosen }),
      }),
      draft.region(kind, fields),
      button("Use the default", () => draft.set(path, undefined), {
        "aria-label": `Use the default prior of ${symbol}`,
      }),
    ),
  );
}
