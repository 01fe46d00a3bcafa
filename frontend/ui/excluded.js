import { h } from "./dom.js";
import { table } from "./table.js";

const MOST_SHOWN = 200;

/**
 * The rows that were left out, each with its reason.
 * @param {ExcludedRow[]} rows
 * @param {number} [total]
 */
export function excludedTable(rows, total = rows.length) {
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
    total > shown.length &&
      h("small", {}, `These are the first ${shown.length}; the file has all.`),
  ];
}
