// Shows the view that the address names. A view's code is fetched when it is first wanted.

import { getVocabulary, Refusal } from "./api.js";
import { watchHealth } from "./health.js";
import { currentRoute, setTitle } from "./router.js";
import { fill, h } from "./ui/dom.js";

/** @import { Route } from "./router.js" */

/** @type {Record<string, () => Promise<{view: (route: Route) => Promise<Child>}>>} */
const VIEWS = {
  "": () => import("./home/home.js"),
  catalogues: () => import("./setup/setup.js"),
  fits: () => import("./results/fit.js"),
  comparisons: () => import("./results/comparison.js"),
  campaigns: () => import("./results/campaign.js"),
};

const main = /** @type {HTMLElement} */ (document.getElementById("view"));
let visit = new AbortController();
/** @type {string | undefined} */
let place;

async function show() {
  visit.abort();
  visit = new AbortController();
  const route = currentRoute(visit.signal);
  main.ariaBusy = "true";
  const content = await contentOf(route).catch(failure);
  if (route.signal.aborted) return;
  fill(main, content);
  main.ariaBusy = "false";
  // The tabs of one result keep the scroll position and the focus; a new page starts at its top.
  const before = place;
  place = [route.collection, route.id, route.collection === "catalogues" && route.tab].join();
  if (before !== undefined && before !== place) {
    scrollTo(0, 0);
    main.querySelector("h1")?.focus();
  }
}

/** @param {Route} route */
async function contentOf(route) {
  if (!Object.hasOwn(VIEWS, route.collection)) {
    throw new Refusal(404, { message: "There is no page at this address." });
  }
  const [{ view }] = await Promise.all([VIEWS[route.collection](), getVocabulary()]);
  return view(route);
}

/** @param {Error} problem */
function failure(problem) {
  if (problem.name === "AbortError") return null;
  if (!(problem instanceof Refusal)) console.error(problem);
  const missing = problem instanceof Refusal && problem.status === 404;
  const title = missing ? "Not found" : "This page could not be shown";
  setTitle(title);
  return h(
    "section",
    { class: "card stack notice" },
    h("h1", { tabindex: -1 }, title),
    h("p", {}, problem.message),
    h(
      "div",
      { class: "actions" },
      h("a", { class: "button primary", href: "#/" }, "Catalogues and fits"),
      !missing && h("button", { type: "button", onclick: () => location.reload() }, "Try again"),
    ),
  );
}

addEventListener("hashchange", show);
addEventListener("stale", show);
show();
watchHealth(/** @type {HTMLElement} */ (document.getElementById("banner")));
