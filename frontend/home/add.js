// The ways in: a file, pasted text, or a simulated example.

import { send, upload } from "../api.js";
import { go } from "../router.js";
import { h } from "../ui/dom.js";
import { Draft } from "../ui/draft.js";
import { choiceField, fieldRow, labelled, numberField } from "../ui/fields.js";
import { math } from "../ui/notation.js";
import { button, fold, form, submitButton, taskStatus } from "../ui/parts.js";

/** @typedef {ReturnType<typeof taskStatus>} TaskStatus */

/**
 * @param {Vocabulary} vocabulary
 * @param {AbortSignal} signal
 */
export function addCatalogue(vocabulary, signal) {
  const status = taskStatus();
  /** @param {File[]} files */
  const add = (files) =>
    status.run("Reading the catalogue…", async () => {
      const catalogue = await upload("/api/catalogues", sortFiles(files));
      if (!signal.aborted) go(`#/catalogues/${catalogue.id}`);
    });
  return h(
    "section",
    { class: "card stack" },
    h("h2", {}, "Add a catalogue"),
    dropZone(add, signal),
    status.element,
    pasteBox(add),
    example(vocabulary, status),
  );
}

/** @param {File[]} files */
function sortFiles(files) {
  const readme = files.length > 1 ? files.find(({ name }) => /readme/i.test(name)) : undefined;
  const [file, ...others] = files.filter((given) => given !== readme);
  if (others.length) {
    throw new Error("Add one catalogue at a time. A second file must have ReadMe in its name.");
  }
  return { file, readme };
}

/**
 * The whole window takes a drop, so that a near miss does not make the browser open the file.
 * @param {(files: File[]) => void} add
 * @param {AbortSignal} signal
 */
function dropZone(add, signal) {
  const input = h("input", { type: "file", name: "file", multiple: true, hidden: true });
  input.addEventListener("change", () => {
    if (input.files?.length) add([...input.files]);
    input.value = "";
  });
  const zone = h(
    "div",
    { class: "stack drop" },
    h("p", {}, "Drop a table of clusters here, as you have it."),
    button("Choose a file", () => input.click(), { class: "primary" }),
    input,
    h(
      "small",
      {},
      "CSV, FITS, VOTable, ECSV, IPAC, VizieR, Excel, LaTeX or plain text, up to 100 MB. ",
      "Give a CDS table together with its ReadMe.",
    ),
  );
  /** @param {DragEvent} event */
  function drag(event) {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    zone.classList.toggle("over", event.type === "dragover");
    if (event.type === "drop") add([...event.dataTransfer.files]);
  }
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
    addEventListener(type, drag, { signal });
  }
  return zone;
}

/** @param {(files: File[]) => void} add */
function pasteBox(add) {
  const text = h("textarea", { name: "text", rows: 7, required: true, spellcheck: "false" });
  return fold(
    "Paste a table",
    form(
      () => add([new File([text.value], "Pasted table")]),
      { class: "stack" },
      labelled("Text or LaTeX", text, "Cells such as 6.63 ± 0.02 and < 0.5 are understood."),
      h("div", { class: "actions" }, submitButton("Read the table", { class: null })),
    ),
  );
}

/**
 * @param {Vocabulary} vocabulary
 * @param {TaskStatus} status
 */
function example({ models, parameters }, status) {
  const draft = new Draft({}, { n: 353, seed: 0, model: "0" });
  /** @param {object} request */
  const simulate = (request) =>
    status.run("Simulating…", async () => {
      const catalogue = await send("POST", "/api/catalogues/example", request);
      go(`#/catalogues/${catalogue.id}`, { selection: { x_min: 1 } });
    });
  const offered = models.filter(({ flat }) => !flat);

  /** @param {string} name */
  function truths(name) {
    const model = offered.find((candidate) => candidate.name === name);
    const free = [
      ...["alpha", "beta", "sigma"],
      ...(model?.gamma ? ["gamma"] : []),
      ...(model?.gamma_sigma ? ["gamma_sigma"] : []),
      ...(model?.has_break ? ["T_break", "beta_break"] : []),
    ];
    const placeholder = "typical";
    return fieldRow(
      free.map((key) =>
        numberField(draft, `parameters.${key}`, math(parameters[key].symbol), { placeholder }),
      ),
    );
  }

  const settings = form(
    () => simulate(draft.request),
    { class: "stack" },
    choiceField(
      draft,
      "model",
      "Model",
      offered.map(({ name, description }) => [name, `${name}: ${description}`]),
      { set: (model) => draft.update({ model, parameters: undefined }) },
    ),
    draft.region(() => draft.get("model"), truths),
    fieldRow(
      numberField(draft, "n", "Clusters", { whole: true }),
      numberField(draft, "seed", "Seed", { whole: true }),
    ),
    h("div", { class: "actions" }, submitButton("Simulate", { class: null })),
  );
  return [
    fold("Simulate a catalogue", settings),
    h(
      "div",
      { class: "callout spread" },
      h("span", {}, "No catalogue at hand?"),
      button("Try an example", () => simulate({})),
    ),
  ];
}
