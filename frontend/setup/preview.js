// The live plot of the sample as it will be fitted, with the rows that are left out.

import { send } from "../api.js";
import { debounced, download, fill, h } from "../ui/dom.js";
import { excludedTable, tally } from "../ui/excluded.js";
import { button, fold, problemBox, simulatedBadge, taskStatus } from "../ui/parts.js";
import { loadPlotly, plotArea } from "../ui/plot.js";
import { inPageTerms } from "../ui/wording.js";
import { isMapped, sampleOf } from "./request.js";

/**
 * @param {import("./quantities.js").Form} form
 * @param {AbortSignal} signal
 * @param {(preview: Preview) => void} [onpreview]
 */
export function previewPanel({ draft, catalogue }, signal, onpreview) {
  const path = `/api/catalogues/${catalogue.id}`;
  const plot = plotArea("The sample as it will be fitted", signal);
  const counts = h("small", { role: "status" });
  const remarks = h("div", { class: "region" });
  const leftOut = h("div", { class: "region" });
  const saving = taskStatus();
  const save = () =>
    saving.run("Preparing the file…", async () => {
      download(
        await send("POST", `${path}/excluded`, sampleOf(draft.request)),
        "rows-left-out.csv",
      );
    });
  const actions = h("div", { class: "actions" }, button("Download the list", save));
  const listing = fold("Rows left out, and why", leftOut, saving.element, actions);
  const sample = h("div", { class: "stack" }, plot.element, listing);
  const title = h(
    "h2",
    {},
    "The sample as it will be fitted ",
    simulatedBadge(catalogue.simulated),
  );
  const heading = h("header", { class: "spread" }, title, counts);
  const element = h("section", { class: "card stack" }, heading, remarks, sample);
  let pending = new AbortController();

  /** @param {Child} remark In place of a plot that would no longer match the form. */
  function withhold(remark) {
    sample.hidden = true;
    fill(counts);
    fill(remarks, remark);
  }

  /** @param {Preview} preview */
  function show({ rows, used, excluded, notes, questions, figure }) {
    sample.hidden = false;
    listing.hidden = excluded.length === 0;
    fill(counts, tally(rows, used));
    fill(leftOut, excludedTable(excluded));
    fill(
      remarks,
      questions.length > 0 &&
        h(
          "p",
          { class: "callout warning" },
          "A question awaits your answer. Until then the plot shows the likeliest reading.",
        ),
      notes
        .filter((note) => !catalogue.problems.includes(note))
        .map((note) => h("p", { class: "callout" }, inPageTerms(note))),
    );
    plot.draw(figure);
  }

  async function update() {
    pending.abort();
    pending = new AbortController();
    const live = AbortSignal.any([signal, pending.signal]);
    const request = sampleOf(draft.request);
    if (!isMapped(draft)) {
      withhold(
        h("p", { class: "muted" }, "Choose the two quantities and their errors to see them."),
      );
      return;
    }
    try {
      const [preview] = await Promise.all([
        send("POST", `${path}/preview`, request, live),
        loadPlotly(),
      ]);
      if (live.aborted) return;
      show(preview);
      onpreview?.(preview);
    } catch (problem) {
      if (!live.aborted) withhold(problemBox(problem));
    }
  }

  listing.hidden = true;
  draft.watch(element, () => sampleOf(draft.request), debounced(update, 250));
  return element;
}
