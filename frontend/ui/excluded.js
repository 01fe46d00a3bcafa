import { h } from "./dom.js";
import { count } from "./numbers.js";
import { table } from "./table.js";

const MOST_SHOWN = 200;

/**
 * @param {number} read
 * @param {number} used
 */
export function tally(read, used) {
  const [kept, lost] = [used, read - used].map((number) => number.toLocaleString("en"));
  return `${count(read, "row")} read, ${kept} used, ${lost} left out`;
}

/**
 * The rows that were left out, each with its reason.
 * @param {ExcludedRow[]} rows
 */
export function excludedTable(rows) {
  /** @type {import("./table.js").Column<ExcludedRow>[]} */
  const columns = [
    { title: "Row", cell: ({ row }) => row },
    { title: "Name", cell: ({ name }) => name },
    { title: "Reason", cell: ({ reason }) => reason },
  ];
  const shown = rows.slice(0, MOST_SHOWN);
  const element = table("Rows left out", columns, shown);
  element.classList.add("short");
  return [
    element,
    rows.length > shown.length &&
      h("small", {}, `These are the first ${shown.length}; the file has all.`),
  ];
}
