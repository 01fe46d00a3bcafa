// What the form calls the two quantities, and menus of the catalogue's columns.

import { choiceField } from "../ui/fields.js";

/** @import { Draft } from "../ui/draft.js" */
/** @import { Choices, FieldOptions } from "../ui/fields.js" */
/** @typedef {{draft: Draft, catalogue: Catalogue, vocabulary: Vocabulary}} Form */

const L_T = {
  x: { symbol: "T", noun: "temperature", unit: "keV" },
  y: { symbol: "L", noun: "luminosity", unit: "erg/s" },
};

/** @param {Draft} draft */
export function isCustom(draft) {
  return draft.get("relation") === "custom";
}

/**
 * An axis's names, and the unit of its cuts.
 * @param {Draft} draft
 * @param {AxisName} axis
 */
export function quantity(draft, axis) {
  if (!isCustom(draft)) return L_T[axis];
  /** @type {Partial<Axis>} */
  const { label, value, unit, log } = draft.get(`columns.${axis}`) ?? {};
  const symbol = label || value || axis;
  return { symbol, noun: symbol, unit: unitOf({ unit, log }) };
}

/** @param {{unit?: string | null, log?: boolean}} axis */
export function unitOf({ unit, log }) {
  return [log && "log", unit].filter(Boolean).join(" ");
}

/**
 * @param {string} label
 * @param {string | null | undefined} unit
 */
export function withUnit(label, unit) {
  return unit ? `${label} (${unit})` : label;
}

/**
 * A menu of the catalogue's numeric columns, or with `any` of all of them.
 * @param {Form} form
 * @param {string} path
 * @param {Child} label
 * @param {FieldOptions & {any?: boolean, set?: (column: string) => void}} [options]
 */
export function columnField({ draft, catalogue }, path, label, options = {}) {
  const offered = catalogue.fields.filter(
    ({ name, numeric }) => numeric || options.any || name === draft.get(path),
  );
  /** @type {Choices} */
  const choices = offered.map(({ name }) => [name, name]);
  if (!options.required) choices.unshift([undefined, "None"]);
  return choiceField(draft, path, label, choices, options);
}
