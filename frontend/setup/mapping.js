// Which column holds what.

import { h } from "../ui/dom.js";
import {
  choiceField,
  fieldRow,
  foldedSection,
  numberField,
  optionalPart,
  textField,
  tickField,
} from "../ui/fields.js";
import { columnField, isCustom } from "./quantities.js";

/** @import { Form } from "./quantities.js" */

const required = true;
const UNITS = { x: ["keV", "K", "1e7 K"], y: ["1e44 erg/s", "1e43 erg/s", "erg/s", "W", "Lsun"] };
const BANDS = ["bolometric", "0.5-2.0 keV", "0.1-2.4 keV"];

/** @type {Record<string, {title: string, columns: Record<string, string>}>} */
const ERRORS = {
  offsets: { title: "Offsets, − and +", columns: { minus: "Error below", plus: "Error above" } },
  symmetric: { title: "Symmetric, ±", columns: { error: "Error" } },
  bounds: { title: "Bounds", columns: { lower: "Lower bound", upper: "Upper bound" } },
  none: { title: "None: exact", columns: {} },
};

/** @param {Form} form */
export function mappingSections(form) {
  const { draft } = form;
  /** @param {string} relation */
  const setRelation = (relation) =>
    draft.update({ relation, selection: undefined, "columns.confirmed": undefined });
  return [
    h(
      "section",
      { class: "card", "aria-label": "Relation" },
      fieldRow(
        choiceField(
          draft,
          "relation",
          "Relation",
          [
            ["L-T", "L–T of clusters"],
            ["custom", "Custom: any pair"],
          ],
          { set: setRelation },
        ),
        columnField(form, "columns.name", "Name", { any: true }),
        draft.region(
          () => isCustom(draft),
          (custom) => columnField(form, "columns.z", "Redshift", { required: !custom }),
        ),
      ),
    ),
    draft.region(
      () => isCustom(draft),
      (custom) => [
        axisSection(form, "x", custom ? "x, the independent quantity" : "Temperature"),
        axisSection(form, "y", custom ? "y, the dependent quantity" : "Luminosity"),
        h("div", { class: "card folds" }, !custom && provenance(form), extras(form, custom)),
      ],
    ),
  ];
}

/**
 * @param {Form} form
 * @param {AxisName} axis
 * @param {string} title
 */
function axisSection(form, axis, title) {
  const { draft } = form;
  const path = `columns.${axis}`;
  /** @param {string} name */
  const has = (name) => draft.get(`${path}.${name}`) !== undefined;
  const kind = () =>
    Object.keys(ERRORS).find((key) => Object.keys(ERRORS[key].columns).some(has)) ?? "none";

  /** @param {string} chosen */
  function setKind(chosen) {
    // Offsets that turn out to be bounds are the same two columns.
    const before = Object.keys(ERRORS[kind()].columns).map((name) => draft.get(`${path}.${name}`));
    const wanted = Object.keys(ERRORS[chosen].columns);
    const names = Object.values(ERRORS).flatMap(({ columns }) => Object.keys(columns));
    const changes = names.map((name) => {
      const kept = before.length === wanted.length ? before[wanted.indexOf(name)] : "";
      return [`${path}.${name}`, wanted.includes(name) ? kept : undefined];
    });
    draft.update({ ...Object.fromEntries(changes), [`${path}.percent`]: undefined });
  }

  const canBePercent = () => ["offsets", "symmetric"].includes(kind()) && !draft.get(`${path}.log`);
  const section = h(
    "fieldset",
    { class: "card stack" },
    h("legend", {}, title),
    fieldRow(
      columnField(form, `${path}.value`, "Column", {
        required,
        set: (column) => draft.update(reading(form, axis, column)),
      }),
      textField(draft, `${path}.unit`, "Unit", {
        suggestions: isCustom(draft) ? undefined : UNITS[axis],
      }),
      isCustom(draft) && textField(draft, `${path}.label`, "Label in figures"),
    ),
    fieldRow(
      choiceField(
        draft,
        `${path}.errors`,
        "Errors",
        Object.entries(ERRORS).map(([key, { title }]) => [key, title]),
        { get: kind, set: setKind },
      ),
      draft.region(kind, (chosen) =>
        Object.entries(ERRORS[chosen].columns).map(([name, label]) =>
          columnField(form, `${path}.${name}`, label, { required }),
        ),
      ),
    ),
    h(
      "div",
      { class: "inline" },
      tickField(draft, `${path}.log`, "Base-10 logarithms already", {
        set: (log) => draft.update({ [`${path}.log`]: log, [`${path}.percent`]: undefined }),
      }),
      draft.region(
        canBePercent,
        (can) => can && tickField(draft, `${path}.percent`, "Errors in per cent"),
      ),
    ),
  );
  // What the user vouched for was another reading.
  section.addEventListener("input", () => {
    if (draft.get("columns.confirmed")) setTimeout(() => draft.set("columns.confirmed", undefined));
  });
  return section;
}

/**
 * The changes that make `column` an axis's value. Nothing that described the previous one stays.
 * @param {Form} form
 * @param {AxisName} axis
 * @param {string} column
 */
function reading({ catalogue }, axis, column) {
  const offered = catalogue.questions.flatMap(({ choices }) =>
    choices.map(({ columns }) => columns),
  );
  const known = [catalogue.columns, ...offered].find((columns) => columns?.[axis].value === column);
  const own = catalogue.fields.find(({ name }) => name === column)?.reading;
  const { band, aperture, core_excised } = known ?? {};
  return structuredClone({
    [`columns.${axis}`]: known?.[axis] ?? own ?? { value: column, minus: "", plus: "" },
    ...(axis === "y" && {
      "columns.band": band,
      "columns.aperture": aperture,
      "columns.core_excised": core_excised,
    }),
  });
}

/** @param {Form} form */
function provenance({ draft }) {
  const cosmology = "columns.cosmology";
  const described = ["band", "aperture"].map((name) => `columns.${name}`);
  const section = foldedSection(
    draft,
    "The luminosity's band, aperture and cosmology",
    [...described, "columns.core_excised", cosmology],
    fieldRow(
      textField(draft, "columns.band", "Band", { suggestions: BANDS, placeholder: "not stated" }),
      textField(draft, "columns.aperture", "Aperture", {
        suggestions: ["R500", "R2500", "300 kpc"],
        placeholder: "not stated",
      }),
      choiceField(draft, "columns.core_excised", "Core", [
        [undefined, "Not stated"],
        [false, "Included"],
        [true, "Excised"],
      ]),
    ),
    optionalPart(
      draft,
      cosmology,
      {
        label: "State the catalogue's own cosmology",
        hint: "A fit in another one rescales the luminosities.",
        start: { H0: 70, Om0: 0.3 },
      },
      () =>
        fieldRow(
          numberField(draft, `${cosmology}.H0`, "H₀ (km/s/Mpc)", { required }),
          numberField(draft, `${cosmology}.Om0`, ["Ω", h("sub", {}, "m")], { required }),
        ),
    ),
  );
  section.open = true;
  return section;
}

/**
 * @param {Form} form
 * @param {boolean} custom
 */
function extras(form, custom) {
  const { draft } = form;
  const labels = custom ? [] : ["columns.x.label", "columns.y.label"];
  return foldedSection(
    draft,
    custom ? "Upper limits and correlated errors" : "Upper limits, correlated errors and labels",
    ["columns.x.upper_limit", "columns.y.upper_limit", "columns.correlation", ...labels],
    fieldRow(
      columnField(form, "columns.y.upper_limit", `Flag of upper limits on ${custom ? "y" : "L"}`, {
        any: true,
      }),
      columnField(form, "columns.x.upper_limit", `Flag of upper limits on ${custom ? "x" : "T"}`, {
        any: true,
      }),
      columnField(form, "columns.correlation", "Correlation of the errors"),
    ),
    !custom &&
      fieldRow(
        textField(draft, labels[0], "Label of the temperature", { placeholder: "T" }),
        textField(draft, labels[1], "Label of the luminosity", { placeholder: "L" }),
      ),
  );
}
