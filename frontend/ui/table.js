import { fill, h } from "./dom.js";

/**
 * @template Row
 * @typedef {object} Column
 * @property {Child} title
 * @property {(row: Row) => Child} cell
 * @property {(row: Row) => number | string | null | undefined} [key] Makes the column sortable.
 * @property {string} [kind] The cells' class, such as "number".
 * @property {string} [hint]
 */

const collator = new Intl.Collator("en", { numeric: true });

/**
 * A table that scrolls sideways when it is too wide. Rows without a key always sort last.
 * @template Row
 * @param {string} label
 * @param {(Column<Row> | false)[]} given
 * @param {Row[]} rows
 * @param {{column: number, sign: number}} [order] Pass one object to keep it between tables.
 */
export function table(label, given, rows, order = { column: -1, sign: 1 }) {
  const columns = given.filter((column) => column !== false);
  const element = h("table", { "aria-label": label });

  /** @type {(first: Row, second: Row) => number} */
  function compare(first, second) {
    const key = columns[order.column]?.key;
    const [a, b] = [key?.(first), key?.(second)];
    if (a == null || b == null) return Number(a == null) - Number(b == null);
    const numbers = typeof a === "number" && typeof b === "number";
    return order.sign * (numbers ? a - b : collator.compare(String(a), String(b)));
  }

  /** @type {(column: Column<Row>, index: number) => HTMLElement} */
  function heading({ title, key, kind, hint }, index) {
    const sorted = order.column === index;
    const onclick = () => {
      Object.assign(order, { column: index, sign: sorted ? -order.sign : 1 });
      draw();
    };
    const direction = sorted && (order.sign > 0 ? "ascending" : "descending");
    return h(
      "th",
      { scope: "col", class: kind, title: hint, "aria-sort": direction },
      key ? h("button", { type: "button", class: "sort", onclick }, title) : title,
    );
  }

  function draw() {
    /** @param {Row} row */
    const cells = (row) => columns.map(({ cell, kind }) => h("td", { class: kind }, cell(row)));
    const body = rows.toSorted(compare).map((row) => h("tr", {}, cells(row)));
    fill(element, h("thead", {}, h("tr", {}, columns.map(heading))), h("tbody", {}, body));
  }

  draw();
  return h("div", { class: "scrolls" }, element);
}
