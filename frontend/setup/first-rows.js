// The start of the file as it was read, and the choice among a file's tables.

import { send } from "../api.js";
import { go } from "../router.js";
import { h } from "../ui/dom.js";
import { labelled } from "../ui/fields.js";
import { button, taskStatus } from "../ui/parts.js";
import { table } from "../ui/table.js";

const ROWS = 4;
const MOST_COLUMNS = 300;
const ROLES = ["value", "error", "minus", "plus", "lower", "upper", "upper_limit"];
const PATHS = [
  "name",
  "z",
  ...["x", "y"].flatMap((axis) => ROLES.map((role) => `${axis}.${role}`)),
  "correlation",
];

/** @param {string} number */
function shortened(number) {
  return number.replace(/(\.0*\d{4})\d{2,}/, "$1…");
}

/**
 * The columns in use come first, and are marked.
 * @param {import("./quantities.js").Form} form
 */
export function firstRows({ draft, catalogue: { fields, head } }) {
  const mapped = () => PATHS.map((path) => draft.get(`columns.${path}`)).filter(Boolean);
  /** @param {string[]} names */
  function build(names) {
    /** @param {Field} field */
    const place = ({ name }) => (names.includes(name) ? names.indexOf(name) : names.length);
    const columns = fields
      .map((field, index) => ({ field, index }))
      .sort((first, second) => place(first.field) - place(second.field))
      .slice(0, MOST_COLUMNS)
      .map(({ field, index }) => ({
        title: [field.name, field.unit && h("small", {}, field.unit)],
        hint: field.description || undefined,
        cell: (/** @type {string[]} */ row) => (field.numeric ? shortened(row[index]) : row[index]),
        kind: names.includes(field.name) ? "mapped" : undefined,
      }));
    return h("div", { class: "raw" }, table("First rows", columns, head.slice(0, ROWS)));
  }

  return h(
    "section",
    { class: "card stack" },
    h(
      "header",
      { class: "spread" },
      h("h2", {}, "First rows"),
      h("small", {}, "The columns in use come first, shaded"),
    ),
    draft.region(mapped, build),
  );
}

/**
 * Another table becomes a catalogue of its own, and replaces this one if that was never confirmed.
 * @param {Catalogue} catalogue
 */
export function tableChooser({ id, tables, table: current, remembered }) {
  if (tables.length < 2) return null;
  const status = taskStatus();
  const menu = h(
    "select",
    { name: "table" },
    tables.map((name) => h("option", { selected: name === current }, name)),
  );
  const read = () =>
    status.run("Reading the table…", async () => {
      const other = await send("POST", `/api/catalogues/${id}/table`, {
        table: menu.selectedIndex + 1,
      });
      if (!remembered) await send("DELETE", `/api/catalogues/${id}`);
      go(`#/catalogues/${other.id}`);
    });
  const field = labelled(`The file has ${tables.length} tables`, menu);
  return h(
    "section",
    { class: "card stack" },
    h("div", { class: "fields narrow" }, field, button("Read this table", read)),
    status.element,
  );
}
