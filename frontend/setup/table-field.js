import { upload } from "../api.js";
import { fill, h } from "../ui/dom.js";
import { labelled } from "../ui/fields.js";
import { math } from "../ui/notation.js";
import { significant } from "../ui/numbers.js";
import { problemBox } from "../ui/parts.js";

/** @import { Draft } from "../ui/draft.js" */

/**
 * A file input for a gridded table, which the server reads into the form that a request takes.
 * @param {Draft} draft
 * @param {string} path
 * @param {string} endpoint
 * @param {{label: string, hint: string, fields?: () => Record<string, string>}} options
 */
export function tableField(draft, path, endpoint, { label, hint, fields }) {
  const input = h("input", { type: "file", name: path });
  const outcome = h("div", { role: "status" });
  input.addEventListener("change", async () => {
    const file = input.files?.[0];
    if (!file) return;
    try {
      draft.set(path, await upload(endpoint, { file, ...fields?.() }));
      describe();
    } catch (problem) {
      draft.set(path, { ...fields?.() });
      describe();
      input.value = "";
      fill(outcome, problemBox(problem));
    }
  });

  function describe() {
    const grid = draft.get(path);
    const ranges = ["y", "x", "z"]
      .filter((axis) => grid[axis])
      .map((axis) => [grid[axis].length, grid[axis][0], grid[axis].at(-1)])
      .map(
        ([size, low, high]) => `${size} values from ${significant(low)} to ${significant(high)}`,
      );
    input.setCustomValidity(ranges.length ? "" : "Choose the table's file.");
    fill(
      outcome,
      ranges.length > 0 && h("small", {}, `In use: a grid of ${ranges.join(", by ")}.`),
    );
  }

  describe();
  return [labelled(label, input, math(hint)), outcome];
}
