// Extensions of the model, conventions, and the sampler's settings.

import { h } from "../ui/dom.js";
import {
  choiceField,
  fieldRow,
  foldedSection,
  numberField,
  tickField,
  ticksField,
} from "../ui/fields.js";
import { isCustom, quantity, withUnit } from "./quantities.js";

/** @import { Form } from "./quantities.js" */

/** @param {Form} form */
export function optionsSection({ draft }) {
  const x = quantity(draft, "x").noun;
  /** @type {(name: string, label: string, hint?: string) => HTMLElement} */
  const option = (name, label, hint) => tickField(draft, `options.${name}`, label, { hint });
  const paths = Object.keys(draft.defaults.options).map((name) => `options.${name}`);
  return foldedSection(
    draft,
    "Extend the model",
    paths,
    fieldRow(
      choiceField(draft, "options.scatter", "Intrinsic scatter", [
        ["normal", "Normal"],
        ["student_t", "Student-t, for outliers"],
      ]),
      draft.region(
        () => draft.get("options.scatter") === "student_t",
        (heavy) => heavy && numberField(draft, "options.degrees_of_freedom", "Degrees of freedom"),
      ),
      choiceField(draft, "options.gaussians", `Distribution of ${x}`, [
        [1, "One Gaussian"],
        [2, "Two Gaussians"],
        [3, "Three Gaussians"],
      ]),
    ),
    option("evolving_width", `The width of the ${x} distribution evolves`),
    option("evolving_slope", "The slope evolves"),
    option("x_scatter", `There is intrinsic scatter in ${x} too`, "Data alone can rarely fix it."),
    h("h3", {}, "For models with a break"),
    option("break_scatter", "The scatter differs below the break"),
    option("smooth_break", "The break is smooth, with a free width"),
    option("evolving_break", "The break moves with redshift"),
  );
}

/** @param {Form} form */
export function conventionsSection({ draft }) {
  const custom = isCustom(draft);
  const [x, y] = [quantity(draft, "x"), quantity(draft, "y")];
  /** @type {(axis: typeof x) => string} */
  const pivot = ({ symbol, unit }) =>
    withUnit(`Pivot of ${symbol}`, custom ? "not a logarithm" : unit);
  return foldedSection(
    draft,
    "Pivot, cosmology and errors",
    [
      ...["pivot", "y_pivot", "x_ez_power", "y_ez_power", "time_factor", "reference_redshift"],
      ...["cosmology.H0", "cosmology.Om0", "conversion"],
    ],
    fieldRow(
      numberField(draft, "pivot", pivot(x), { placeholder: custom ? "1" : "5" }),
      numberField(draft, "y_pivot", pivot(y)),
    ),
    fieldRow(
      numberField(draft, "x_ez_power", `Multiply ${x.symbol} by E(z) to the power`),
      numberField(draft, "y_ez_power", `Multiply ${y.symbol} by E(z) to the power`, {
        placeholder: custom ? "0" : "−1",
      }),
    ),
    fieldRow(
      choiceField(draft, "time_factor", "Evolution as a power of", [
        ["E(z)", "E(z)"],
        ["1+z", "1 + z"],
      ]),
      numberField(draft, "reference_redshift", "Reference redshift"),
    ),
    fieldRow(
      numberField(draft, "cosmology.H0", "H₀ (km/s/Mpc)"),
      numberField(draft, "cosmology.Om0", ["Ω", h("sub", {}, "m"), " (flat ΛCDM)"]),
    ),
    choiceField(
      draft,
      "conversion",
      "Asymmetric errors",
      [
        ["moments", "Moments of a split normal, as in the paper"],
        ["symmetric", "The mean of the two errors, as in most other papers"],
      ],
      { hint: "The choice matters where errors are large." },
    ),
  );
}

/** @param {Form} form */
export function samplingSection({ draft, vocabulary }) {
  const whole = true;
  return foldedSection(
    draft,
    "Sampler and criteria",
    ["sampling.method", "sampling.draws", "sampling.budget", "seed", "criteria"],
    fieldRow(
      choiceField(draft, "sampling.method", "Sampler", [
        ["auto", "Automatic"],
        ["nuts", "NUTS"],
      ]),
      numberField(draft, "sampling.draws", "Draws", { whole, hint: "Over four chains." }),
      numberField(draft, "sampling.budget", "Budget", {
        whole,
        hint: "Times longer it may run to converge.",
      }),
      numberField(draft, "seed", "Seed", { whole }),
    ),
    h(
      "fieldset",
      {},
      h("legend", {}, "Criteria to compute"),
      h(
        "div",
        { class: "inline" },
        ticksField(draft, "criteria", Object.entries(vocabulary.criteria)),
      ),
    ),
  );
}
