// The objects that were fitted, and those that were not.

import { h } from "../ui/dom.js";
import { excludedTable, tally } from "../ui/excluded.js";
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
    h(
      "section",
      { class: "card stack" },
      h(
        "div",
        { class: "spread" },
        h("h2", {}, tally(source.rows, n)),
        excluded.length > 0 && link,
      ),
      excluded.length > 0 && excludedTable(excluded),
    ),
    h(
      "div",
      { class: "split even" },
      ["sample", "inferred"].map((name) => fitFigure(shown, name).element),
    ),
  ];
}
