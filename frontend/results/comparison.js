// A comparison, which fills in as its fits finish.

import { follow, get, getVocabulary, isActive } from "../api.js";
import { fill, h } from "../ui/dom.js";
import { count } from "../ui/numbers.js";
import { badge, tabs } from "../ui/parts.js";
import { figureCard } from "../ui/plot.js";
import { exportPanel } from "./export.js";
import { filenameOf, jobHeading, progressPanel, refitLink, resultFacts } from "./job.js";
import { posteriorsTab, relationsTab } from "./overlays.js";
import { rankingTab } from "./ranking.js";
import { subsamplesTab } from "./subsamples.js";

/**
 * @typedef {object} Compared
 * @property {Comparison} comparison
 * @property {import("../router.js").Route} route
 * @property {Vocabulary} vocabulary
 * @property {(name: string) => HTMLElement} figure One of the comparison's own, brought up to date.
 * @property {{column: number, sign: number}} order Of the ranking's table.
 */

/** @param {import("../router.js").Route} route */
export async function view(route) {
  const path = `/api/comparisons/${route.id}`;
  /** @type {[Comparison, Vocabulary]} */
  const [first, vocabulary] = await Promise.all([get(path, route.signal), getVocabulary()]);
  const progress = progressPanel(
    path,
    "The fits that finished are kept; “Change and refit” starts again.",
  );
  const [marks, summary, body] = [0, 1, 2].map(() => h("div", { class: "region" }));

  /** @type {Map<string, ReturnType<typeof figureCard>>} */
  const figures = new Map();
  /** @param {string} name */
  function figure(name) {
    figures.get(name)?.redraw();
    const card =
      figures.get(name) ??
      figureCard({
        title: vocabulary.comparison_figures[name],
        path: `${path}/figures/${name}`,
        filename: filenameOf(first, name),
        signal: route.signal,
      });
    figures.set(name, card);
    return card.element;
  }

  const offered = tabsOf(first, path);
  const [current, , build] = offered.find(([tab]) => tab === route.tab) ?? offered[0];
  const order = { column: -1, sign: 1 };
  let seen = "";
  follow(path, first, route.signal, (comparison) => {
    const { fits } = comparison;
    const done = fits.filter((fit) => !isActive(fit)).length;
    const running = fits.filter(({ status }) => status === "running").map(({ name }) => name);
    const doing = `${done} of ${count(fits.length, "fit")} finished. `;
    progress.update(comparison, doing + (running.length ? `Fitting: ${running.join("; ")}` : ""));
    const state = `${done} ${isActive(comparison)}`;
    if (state === seen) return;
    seen = state;
    const unconverged = fits.filter(({ result }) => result?.converged === false).length;
    const whole = fits.find(({ result, request }) => result && !request.subsample)?.result;
    fill(marks, unconverged > 0 && badge(`${unconverged} unconverged`, "warning"));
    fill(summary, whole && resultFacts(whole, ["Sample", count(whole.n, "object")]));
    // Later tabs read the address anew, since their switches write to it.
    const query = new URLSearchParams(location.hash.split("?")[1]);
    fill(body, build({ comparison, route: { ...route, query }, vocabulary, figure, order }));
  });

  const actions = first.request && refitLink("comparisons", first);
  return [
    jobHeading("comparisons", first, { badges: marks, actions }),
    summary,
    progress.element,
    tabs(`#/comparisons/${route.id}`, offered, current),
    body,
  ];
}

/**
 * @param {Comparison} first
 * @param {string} path
 */
function tabsOf({ fits, request }, path) {
  /** @type {(build: (compared: Compared) => Child) => (compared: Compared) => Child} */
  const onceFitted = (build) => (compared) =>
    compared.comparison.table.length
      ? build(compared)
      : h("p", { class: "card muted" }, "This fills in when a fit has finished.");
  /** @type {[tab: string, title: string, build: (compared: Compared) => Child][]} */
  const offered = [
    ["", "Ranking", rankingTab],
    ["relations", "Relations", onceFitted(relationsTab)],
    ["posteriors", "Posteriors", onceFitted(posteriorsTab)],
    ["subsamples", "Sub-samples", subsamplesTab],
    ["export", "Export", onceFitted(() => exportPanel(path, Boolean(request)))],
  ];
  const isSplit = fits.some((fit) => fit.request.subsample);
  return offered.filter(([tab]) => isSplit || tab !== "subsamples");
}
