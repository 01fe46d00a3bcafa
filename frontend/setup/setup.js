// From a catalogue to a fit, in two steps: its columns, then the fit's form.

import { get, getVocabulary, send } from "../api.js";
import { go, refresh, setTitle } from "../router.js";
import { debounced, h } from "../ui/dom.js";
import { manageButtons } from "../ui/manage.js";
import { count } from "../ui/numbers.js";
import { button, form, simulatedBadge, submitButton, tabs, taskStatus } from "../ui/parts.js";
import { inPageTerms } from "../ui/wording.js";
import { filtersSection } from "./filters.js";
import { firstRows, tableChooser } from "./first-rows.js";
import { mappingSections } from "./mapping.js";
import { modelsSection, splitSection } from "./models.js";
import { conventionsSection, optionsSection, samplingSection } from "./options.js";
import { previewPanel } from "./preview.js";
import { priorsSection } from "./priors.js";
import { isCustom } from "./quantities.js";
import { questionsPanel } from "./questions.js";
import { isMapped, jobOf, startDraft } from "./request.js";
import { selectionSection } from "./selection.js";

/** @import { Form } from "./quantities.js" */

/** @param {import("../router.js").Route} route */
export async function view({ id, tab, query, signal }) {
  const from = query.get("from")?.match(/^(fits|comparisons)\/[\w-]+$/)?.[0];
  /** @type {[Catalogue, Vocabulary, Fit | Comparison | undefined]} */
  const [catalogue, vocabulary, origin] = await Promise.all([
    get(`/api/catalogues/${id}`, signal),
    getVocabulary(),
    from && get(`/api/${from}`, signal),
  ]);
  const without = query.get("without")?.match(/\d+/g)?.map(Number) ?? [];
  const draft = startDraft(catalogue, vocabulary, origin?.request, without, history.state);
  const context = { draft, catalogue, vocabulary };

  // The draft stays with the history entry, through a reload and the Back button.
  const keep = () => signal.aborted || history.replaceState(draft.request, "");
  /** @param {string} step */
  const open = (step) => {
    keep();
    go(`#/catalogues/${id}${step && `/${step}`}${from ? `?from=${from}` : ""}`, draft.request);
  };
  const settled = catalogue.remembered || Boolean(origin) || history.state?.columns;
  const step = tab === "fit" && settled && isMapped(draft) ? "fit" : "";
  const content = step ? fitStep(context, signal, keep) : columnsStep(context, signal, open);
  draft.onChange(content, debounced(keep, 300));

  const steps = tabs(
    `#/catalogues/${id}`,
    [
      ["", "1. Columns"],
      ["fit", "2. Selection and models"],
    ],
    step,
  );
  steps.addEventListener("click", (event) => {
    if (!(event.target instanceof HTMLAnchorElement)) return;
    event.preventDefault();
    if (event.target.ariaCurrent) return;
    if (step) open("");
    else content.requestSubmit();
  });
  return [heading(catalogue, origin), steps, content];
}

/**
 * @param {Catalogue} catalogue
 * @param {Job} [origin]
 */
function heading(catalogue, origin) {
  const { id, name, rows, fields, simulated } = catalogue;
  setTitle(name);
  return h(
    "header",
    { class: "spread" },
    h(
      "div",
      { class: "stack heading" },
      h("div", {}, h("h1", { tabindex: -1 }, name), simulatedBadge(simulated)),
      h(
        "small",
        {},
        `${count(rows, "row")}, ${count(fields.length, "column")}`,
        origin && `. Starting from the settings of “${origin.name}”, which is kept.`,
      ),
    ),
    h(
      "div",
      { class: "actions" },
      h(
        "a",
        { class: "button quiet", href: `/api/catalogues/${id}/file`, download: true },
        "Download",
      ),
      manageButtons("catalogues", catalogue, refresh, () => go("#/")),
    ),
  );
}

/**
 * @param {Form} context
 * @param {AbortSignal} signal
 * @param {(step: string) => void} open
 */
function columnsStep(context, signal, open) {
  const { draft, catalogue } = context;
  const status = taskStatus();
  const confirm = () =>
    status.run("Checking…", async () => {
      const path = `/api/catalogues/${catalogue.id}/columns?relation=${draft.get("relation")}`;
      await send("PUT", path, draft.get("columns"));
      open("fit");
    });
  // That no L–T columns were found is no problem once the relation is another.
  const problems = draft.region(
    () => catalogue.problems.filter((text) => !(isCustom(draft) && text.includes('"custom"'))),
    (texts) => texts.map((text) => h("p", { class: "card callout" }, inPageTerms(text))),
  );
  const questions = questionsPanel(context);
  const preview = previewPanel(context, signal, questions.update);
  const parts = [
    h("div", { class: "stack" }, tableChooser(catalogue), problems, questions.element),
    h("aside", { class: "stack" }, preview, firstRows(context)),
    h("div", { class: "stack" }, mappingSections(context)),
  ];
  return form(
    confirm,
    { class: "stack" },
    h("div", { class: "split beside" }, parts),
    submitBar(status.element, submitButton("Confirm the columns")),
  );
}

/**
 * @param {Form} context
 * @param {AbortSignal} signal
 * @param {() => void} keep
 */
function fitStep(context, signal, keep) {
  const { draft, catalogue } = context;
  const status = taskStatus();
  /** @param {object} [changes] */
  const submit = (changes) =>
    status.run("Submitting…", async () => {
      keep();
      const { collection, request } = jobOf({ ...draft.request, ...changes });
      const job = await send("POST", `/api/${collection}`, {
        ...request,
        catalogue_id: catalogue.id,
      });
      go(`#/${collection}/${job.id}`);
    });
  const runPaper = () => element.reportValidity() && submit({ paper: true });
  const buttons = draft.region(
    () => [submitLabel(draft.request), draft.get("relation")],
    ([label, relation]) => [
      submitButton(label, { disabled: draft.get("models").length === 0 }),
      relation === "L-T" &&
        !draft.get("paper") &&
        button("Run the paper's analysis", runPaper, {
          title: "As in Ebrahimpour et al. 2018: ten models, and sub-samples at 2 and 3 keV",
        }),
    ],
  );
  const folds = [filtersSection, splitSection, priorsSection, optionsSection];
  const selection = h("div", {}, selectionSection(context));
  const sections = h(
    "div",
    { class: "stack" },
    modelsSection(context),
    h(
      "div",
      { class: "card folds" },
      [...folds, conventionsSection, samplingSection].map((section) => section(context)),
    ),
  );
  const element = form(
    () => submit(),
    { class: "stack" },
    h(
      "div",
      { class: "split beside" },
      selection,
      h("aside", {}, previewPanel(context, signal)),
      sections,
    ),
    submitBar(status.element, buttons),
  );
  return element;
}

/** @param {Record<string, any>} request */
function submitLabel({ models, split, paper }) {
  if (paper) return "Run the paper's analysis";
  if (models.length === 0) return "Tick a model";
  const action = models.length > 1 ? `Compare ${models.length} models` : `Fit model ${models[0]}`;
  return split ? `${action}, with sub-samples` : action;
}

/**
 * @param {HTMLElement} status
 * @param {Child} buttons
 */
function submitBar(status, buttons) {
  return h("div", { class: "submit-bar stack" }, status, h("div", { class: "actions" }, buttons));
}
