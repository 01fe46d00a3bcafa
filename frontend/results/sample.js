// The objects that were fitted, and those that were not.

import { h } from "../ui/dom.js";
import { excludedTable } from "../ui/excluded.js";
import { count } from "../ui/numbers.js";
import { card } from "../ui/parts.js";
import { fitFigure } from "./figures.js";

/** @param {import("./fit.js").Shown} shown */
export function tab(shown) {
  const { result, links } = shown.fit;
  const { excluded, source, n } = result;
  const link = h(
    "a",
    { class: "button", href: links.excluded, download: true },
    "Download the list",
  );
  return [
    fitFigure(shown, "sample").element,
    fitFigure(shown, "inferred", {
      caption: "Each object's measured value against the posterior of its true one.",
    }).element,
    card(
      "Rows left out",
      h("p", {}, `${count(source.rows, "row")} read, ${n} fitted, ${excluded.length} left out.`),
      excluded.length > 0 && [excludedTable(excluded), h("div", { class: "actions" }, link)],
    ),
  ];
}
