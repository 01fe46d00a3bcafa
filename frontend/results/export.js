// Files to download, and the commands that repeat an analysis.

import { get, getFile } from "../api.js";
import { download, h } from "../ui/dom.js";
import { button, card, taskStatus, whenLoaded } from "../ui/parts.js";

/** @type {Record<string, string>} */
const RECIPES = { command: "Command line", python: "Python", curl: "curl" };

const FORMAT = / \(([^()]*)\)$/;

/** @param {import("./fit.js").Shown} shown */
export function tab({ fit }) {
  return exportPanel(`/api/fits/${fit.id}`, true);
}

/**
 * @param {string} path
 * @param {boolean} repeatable
 */
export function exportPanel(path, repeatable) {
  return h(
    "div",
    { class: "split" },
    card("Download", whenLoaded(get(`${path}/exports`), downloads)),
    repeatable && recipesCard(path),
  );
}

/** @param {string} path */
export function recipesCard(path) {
  return card("Repeat this analysis", whenLoaded(get(`${path}/recipes`), recipes));
}

/**
 * One line for each content, with a button for each of its formats. Files are fetched, not linked,
 * so that a refusal, such as of a PDF without Chrome, is shown and not saved.
 * @param {Export[]} files
 */
function downloads(files) {
  /** @type {Map<string, Export[]>} */
  const contents = new Map();
  for (const file of files) {
    const title = file.title.replace(FORMAT, "");
    contents.set(title, [...(contents.get(title) ?? []), file]);
  }
  const lines = [...contents].map(([title, formats]) => {
    const status = taskStatus();
    const buttons = formats.map(({ title: full, filename, path }) => {
      const format = full.match(FORMAT)?.[1] ?? filename.split(".").at(-1)?.toUpperCase();
      const save = async () => download(await getFile(path), filename);
      return button(format, () => status.run("Preparing the file…", save), {
        class: "small",
        "aria-label": `${title} as ${format}`,
      });
    });
    return h("li", {}, title, h("div", { class: "actions" }, buttons), status.element);
  });
  return [
    h("ul", { class: "entries" }, lines),
    h("small", {}, "For SVG or PNG, with any overlays, use the buttons above each figure."),
  ];
}

/** @param {Record<string, string>} texts */
function recipes(texts) {
  return Object.entries(RECIPES).map(([key, title]) => {
    const code = h("pre", { tabindex: 0, role: "group", "aria-label": title }, texts[key]);
    const copy = button(
      "Copy",
      async () => {
        getSelection()?.selectAllChildren(code);
        // A page served over plain HTTP from another machine has no clipboard.
        await navigator.clipboard?.writeText(texts[key]);
        copy.textContent = navigator.clipboard ? "Copied" : "Selected";
      },
      { class: "quiet", "aria-label": `Copy: ${title}` },
    );
    return [h("div", { class: "spread" }, h("h3", {}, title), copy), code];
  });
}
