// Which rows to keep.

import { h } from "../ui/dom.js";
import {
  choiceField,
  fieldRow,
  foldedSection,
  numbersField,
  readNumber,
  textField,
  typedField,
} from "../ui/fields.js";
import { button } from "../ui/parts.js";
import { columnField, quantity } from "./quantities.js";

/** @import { Form } from "./quantities.js" */

/** @type {[string, string][]} */
const OPERATORS = [
  ["==", "is"],
  ["!=", "is not"],
  ["<", "<"],
  ["<=", "≤"],
  [">", ">"],
  [">=", "≥"],
  ["in", "is one of"],
  ["not in", "is none of"],
];

/** @param {Form} form */
export function filtersSection(form) {
  const { draft } = form;
  /** @returns {object[]} */
  const filters = () => draft.get("filters");
  const [x, y] = [quantity(draft, "x").noun, quantity(draft, "y").noun];
  return foldedSection(
    draft,
    "Filter rows",
    ["filters", "exclude_rows", "subsample"],
    h(
      "small",
      {},
      `Numbers are in the column's own unit. A filter on the ${x} or ${y} column is a selection, `,
      "and enters the likelihood.",
    ),
    draft.region(
      () => filters().length,
      () => filters().map((_, index) => filterRow(form, index)),
    ),
    h(
      "div",
      { class: "actions" },
      button("Add a filter", () => draft.set("filters", [...filters(), { op: "==" }])),
    ),
    numbersField(draft, "exclude_rows", "Leave out rows", {
      whole: true,
      hint: "Counted from 1, such as 3, 17. Selecting points in a fit's plot fills this in.",
    }),
    draft.region(
      () => Boolean(draft.get("subsample")),
      (isPart) =>
        isPart &&
        fieldRow(
          textField(draft, "subsample.label", "This sub-sample's label", { required: true }),
          textField(draft, "subsample.split", "Its split", { required: true }),
          button("Remove the label", () => draft.set("subsample", undefined)),
        ),
    ),
  );
}

/**
 * @param {Form} form
 * @param {number} index
 */
function filterRow(form, index) {
  const { draft, catalogue } = form;
  const path = `filters.${index}`;
  const kind = () => ({
    list: draft.get(`${path}.op`).endsWith("in"),
    numeric: catalogue.fields.find(({ name }) => name === draft.get(`${path}.column`))?.numeric,
  });
  /** @param {string} text */
  function read(text) {
    const { list, numeric } = kind();
    /** @param {string} item */
    const one = (item) => (numeric ? readNumber(item) : item.trim());
    return list ? text.split(",").filter(Boolean).map(one) : one(text);
  }
  const value = typedField(draft, `${path}.value`, "Value", read, { required: true });
  // The same text means something else once the column's type or the operator has changed.
  const row = fieldRow(
    columnField(form, `${path}.column`, "Keep rows where", { required: true, any: true }),
    choiceField(draft, `${path}.op`, "Test", OPERATORS),
    value,
    button("Remove", () => draft.set("filters", draft.get("filters").toSpliced(index, 1)), {
      "aria-label": `Remove filter ${index + 1}`,
    }),
  );
  row.addEventListener("change", () =>
    value.querySelector("input")?.dispatchEvent(new Event("input")),
  );
  return row;
}
