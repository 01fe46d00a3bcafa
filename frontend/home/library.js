// The stored catalogues, each with its fits and comparisons.

import { get, isActive, pause, send } from "../api.js";
import { go, keepInAddress, queryOf } from "../router.js";
import { debounced, fill, h } from "../ui/dom.js";
import { manageButtons } from "../ui/manage.js";
import { count, moment } from "../ui/numbers.js";
import {
  badge,
  button,
  card,
  problemBox,
  simulatedBadge,
  statusBadge,
  taskStatus,
  unconvergedBadge,
} from "../ui/parts.js";

/** @typedef {JobEntry & {collection: "fits" | "comparisons"}} Entry */

const PAGE = 50;

/**
 * @param {string} q
 * @param {number} limit
 * @param {AbortSignal} signal
 */
async function fetchAll(q, limit, signal) {
  /** @type {[CatalogueEntry[], JobEntry[], JobEntry[]]} */
  const [catalogues, fits, comparisons] = await Promise.all([
    get(`/api/catalogues${queryOf({ q, limit })}`, signal),
    // A search also finds the fits inside comparisons.
    get(`/api/fits${queryOf({ q, limit, standalone: !q })}`, signal),
    get(`/api/comparisons${queryOf({ q, limit })}`, signal),
  ]);
  /** @type {Entry[]} */
  const jobs = [
    ...fits.map((fit) => ({ ...fit, collection: /** @type {const} */ ("fits") })),
    ...comparisons.map((job) => ({ ...job, collection: /** @type {const} */ ("comparisons") })),
  ];
  jobs.sort((first, second) => second.created.localeCompare(first.created));
  const more = [catalogues, fits, comparisons].some(({ length }) => length === limit);
  return { catalogues, jobs, more };
}

/**
 * @param {import("../router.js").Route} route
 * @param {Model[]} models
 */
export async function library({ query, signal }, models) {
  const search = h("input", {
    type: "search",
    name: "q",
    value: query.get("q"),
    placeholder: "Search by name",
    "aria-label": "Search by name",
  });
  const list = h("div", { class: "stack" });
  const ticks = comparer();
  let limit = PAGE;
  let stored = await fetchAll(search.value, limit, signal);

  async function reload() {
    const q = search.value;
    try {
      const latest = await fetchAll(q, limit, signal);
      if (q !== search.value) return;
      stored = latest;
      draw();
    } catch (problem) {
      if (!signal.aborted) fill(list, problemBox(problem));
    }
  }

  function draw() {
    const { catalogues, jobs, more } = stored;
    // A job may match the search where its catalogue does not.
    const owners = jobs.map(({ catalogue_id: id, catalogue_name: name, simulated }) => {
      return catalogues.find((listed) => listed.id === id) ?? { id, name, simulated };
    });
    const shown = new Map([...catalogues, ...owners].map((entry) => [entry.id, entry]));
    /** @param {CatalogueEntry} catalogue */
    const lastUsed = ({ id, created = "" }) =>
      jobs.find((job) => job.catalogue_id === id)?.created ?? created;
    const latestFirst = [...shown.values()].sort((a, b) => lastUsed(b).localeCompare(lastUsed(a)));
    const cards = latestFirst.map((catalogue) => {
      const own = jobs.filter((job) => job.catalogue_id === catalogue.id);
      const rows = own.map((job) => jobRow(job, models, ticks, reload));
      return catalogueCard(catalogue, rows, reload);
    });
    const older = () => {
      limit *= 2;
      reload();
    };
    fill(
      list,
      cards.length ? cards : nothing(search.value),
      more && h("div", { class: "actions" }, button("Show older ones", older)),
    );
  }

  async function keepCurrent() {
    while (!signal.aborted) {
      await pause(1500);
      if (!signal.aborted && stored.jobs.some(isActive)) await reload();
    }
  }

  search.addEventListener("input", () => keepInAddress({ q: search.value }));
  search.addEventListener("input", debounced(reload, 200));
  draw();
  keepCurrent();
  const heading = h("h1", { tabindex: -1 }, "Catalogues and fits");
  return h(
    "section",
    { class: "stack" },
    h("div", { class: "spread" }, heading, search),
    list,
    ticks.bar,
  );
}

/** @param {string} searched */
function nothing(searched) {
  if (searched)
    return h("p", { class: "card" }, `No name contains “${searched}”. Try fewer letters.`);
  return card(
    "Fit a luminosity–temperature relation in three steps",
    h(
      "ol",
      { class: "notes" },
      h("li", {}, "Add a catalogue, or try the simulated example."),
      h("li", {}, "Confirm its columns and units against a plot of the sample."),
      h("li", {}, "Say how the sample was selected, choose models, and fit."),
    ),
    h("small", {}, "Your catalogues and results will be listed here."),
  );
}

/**
 * @param {CatalogueEntry} catalogue
 * @param {HTMLElement[]} rows
 * @param {() => void} reload
 */
function catalogueCard(catalogue, rows, reload) {
  const href = `#/catalogues/${catalogue.id}`;
  return h(
    "article",
    { class: "card stack" },
    h(
      "header",
      { class: "spread" },
      h(
        "div",
        { class: "actions" },
        h("h2", {}, h("a", { href }, catalogue.name)),
        simulatedBadge(catalogue.simulated),
        catalogue.rows != null && h("small", {}, count(catalogue.rows, "row")),
      ),
      h(
        "div",
        { class: "actions" },
        h("a", { class: "button", href: `${href}/fit` }, "New fit"),
        manageButtons("catalogues", catalogue, reload, reload),
      ),
    ),
    rows.length > 0 && h("ul", { class: "entries" }, rows),
  );
}

/**
 * @param {Entry} job
 * @param {Model[]} models
 * @param {ReturnType<typeof comparer>} ticks
 * @param {() => void} reload
 */
function jobRow(job, models, ticks, reload) {
  const details = [
    models.find(({ name }) => name === job.model)?.description,
    job.n && count(job.n, "object"),
    job.total && count(job.total, "fit"),
  ];
  const deleted = () => {
    ticks.set(job.id, false);
    reload();
  };
  return h(
    "li",
    { class: "job" },
    h("span", { class: "tick-space" }, ticks.box(job)),
    h(
      "div",
      { class: "actions" },
      h("a", { href: `#/${job.collection}/${job.id}` }, job.name),
      h("small", {}, details.filter(Boolean).join(" · ")),
      statusBadge(job),
      unconvergedBadge(job.converged),
      job.unconverged ? badge(`${job.unconverged} unconverged`, "warning") : null,
    ),
    h(
      "div",
      { class: "actions" },
      h("small", {}, moment(job.created)),
      manageButtons(job.collection, job, reload, deleted),
    ),
  );
}

/** Tick boxes for finished fits, and the bar that compares those that are ticked. */
function comparer() {
  /** @type {Set<string>} */
  const ticked = new Set();
  const status = taskStatus();
  const compare = button("", () =>
    status.run("Comparing…", async () => {
      const { id } = await send("POST", "/api/comparisons", { fit_ids: [...ticked] });
      go(`#/comparisons/${id}`);
    }),
  );
  compare.className = "primary";
  const actions = h("div", { class: "actions" }, compare);
  const bar = h("div", { class: "submit-bar stack", hidden: true }, status.element, actions);

  /** @type {(id: string, on: boolean) => void} */
  function set(id, on) {
    if (on) ticked.add(id);
    else ticked.delete(id);
    bar.hidden = ticked.size === 0;
    compare.disabled = ticked.size < 2;
    compare.textContent =
      ticked.size < 2 ? "Tick another fit to compare" : `Compare ${ticked.size} fits`;
  }

  /** @param {Entry} job */
  function box({ id, name, collection, status }) {
    if (collection !== "fits" || status !== "completed") return null;
    const onchange = () => set(id, !ticked.has(id));
    const label = `Compare ${name}`;
    const naming = { name: id, title: "Tick to compare", "aria-label": label };
    return h("input", { type: "checkbox", checked: ticked.has(id), onchange, ...naming });
  }

  return { box, set, bar };
}
