// One fit: its progress, and then its result.

import { follow, get, getVocabulary, isActive } from "../api.js";
import { fill, h } from "../ui/dom.js";
import { math, prose } from "../ui/notation.js";
import { count } from "../ui/numbers.js";
import { card, tabs, unconvergedBadge, whenLoaded } from "../ui/parts.js";
import { cornerFigure, otherFits, relationFigure } from "./figures.js";
import { jobHeading, progressPanel, refitAddress, refitLink, resultFacts } from "./job.js";
import { posteriorTable, relationTable } from "./parameters.js";

/** @import { Route } from "../router.js" */
/** @typedef {{fit: FinishedFit, route: Route, vocabulary: Vocabulary}} Shown */

/** @type {[tab: string, title: string, build: (shown: Shown) => Child][]} */
const TABS = [
  ["", "Relation", relationTab],
  ["posteriors", "Posteriors", posteriorsTab],
  ["sample", "Sample", later(() => import("./sample.js"))],
  ["checks", "Checks", later(() => import("./checks.js"))],
  ["predict", "Predict", later(() => import("./predict.js"))],
  ["chance", "Could this be chance?", later(() => import("./chance.js"))],
  ["export", "Export", later(() => import("./export.js"))],
];

/**
 * @param {() => Promise<{tab: (shown: Shown) => Child}>} load
 * @returns {(shown: Shown) => Child}
 */
function later(load) {
  return (shown) => whenLoaded(load(), ({ tab }) => tab(shown));
}

/** @param {Route} route */
export async function view(route) {
  const path = `/api/fits/${route.id}`;
  /** @type {[Fit, Vocabulary]} */
  const [first, vocabulary] = await Promise.all([get(path, route.signal), getVocabulary()]);
  const page = h("div", { class: "region" });
  const progress = progressPanel(path, "“Change and refit” starts again from the same settings.");
  const model = vocabulary.models.find(({ name }) => name === first.request.model);
  if (!first.result) fill(page, heading(first), h("p", {}, model?.description), progress.element);
  follow(path, first, route.signal, (fit) => {
    const { result } = fit;
    if (result) {
      fill(page, heading(fit), finished({ fit: { ...fit, result }, route, vocabulary }));
      return;
    }
    progress.update(fit, `Fitting: ${fit.stage ?? "starting"}…`);
    if (!isActive(fit)) {
      page.append(whenLoaded(import("./export.js"), ({ recipesCard }) => recipesCard(path)));
    }
  });
  return page;
}

/** @param {Fit} fit */
function heading(fit) {
  return jobHeading("fits", fit, {
    trail:
      fit.comparison_id && h("a", { href: `#/comparisons/${fit.comparison_id}` }, "Comparison"),
    badges: unconvergedBadge(fit.result?.converged),
    actions: refitLink("fits", fit),
  });
}

/** @param {Shown} shown */
function finished(shown) {
  const { id, result } = shown.fit;
  const [current, , build] = TABS.find(([tab]) => tab === shown.route.tab) ?? TABS[0];
  const leftOut = result.excluded.length;
  const sample = [
    count(result.n, "object"),
    leftOut > 0 && [", ", h("a", { href: `#/fits/${id}/sample` }, `${leftOut} left out`)],
  ];
  return [
    h(
      "div",
      { class: "stack heading" },
      h("p", { class: "equation" }, h("b", {}, `${result.description}: `), math(result.equation)),
      resultFacts(result, ["Sample", sample]),
    ),
    !result.converged &&
      h(
        "p",
        { class: "callout warning" },
        "This fit has not converged, so do not quote it. Look at its chains under Checks, and ",
        "refit with a larger budget, narrower priors or a simpler model.",
      ),
    tabs(`#/fits/${id}`, TABS, current),
    build(shown),
  ];
}

/** @param {Shown} shown */
function relationTab(shown) {
  const notes = shown.fit.result.notes.map((note) => h("li", {}, prose(note)));
  return h(
    "div",
    { class: "split wide-left" },
    relationFigure(shown, otherFits, refitAddress("fits", shown.fit)),
    h(
      "div",
      { class: "stack" },
      parameterCard("Parameters", shown.fit, relationTable),
      notes.length > 0 && card("Before you quote this", h("ul", { class: "notes" }, notes)),
    ),
  );
}

/** @param {Shown} shown */
function posteriorsTab(shown) {
  return [
    cornerFigure(shown, otherFits),
    parameterCard("All parameters", shown.fit, posteriorTable),
  ];
}

/**
 * @param {string} title
 * @param {FinishedFit} fit
 * @param {(rows: ParameterRow[], result: Result) => Child} build
 */
function parameterCard(title, { id, result }, build) {
  return card(
    title,
    whenLoaded(get(`/api/fits/${id}/rows`), (rows) => build(rows, result)),
  );
}
