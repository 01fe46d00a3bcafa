// What the views of a fit, a comparison and a campaign share.

import { isActive, send } from "../api.js";
import { go, refresh, setTitle } from "../router.js";
import { fill, h } from "../ui/dom.js";
import { manageButtons } from "../ui/manage.js";
import { prose } from "../ui/notation.js";
import { button, simulatedBadge, taskStatus } from "../ui/parts.js";

/**
 * @param {Collection} collection
 * @param {Job} job
 * @param {{trail?: Child, badges?: Child, actions?: Child}} parts
 */
export function jobHeading(collection, job, { trail, badges, actions }) {
  setTitle(job.name);
  const catalogue = h("a", { href: `#/catalogues/${job.catalogue_id}` }, job.catalogue_name);
  const title = h("h1", { tabindex: -1 }, job.name);
  return h(
    "header",
    { class: "spread" },
    h(
      "div",
      { class: "stack heading" },
      h("small", {}, catalogue, trail ? [" › ", trail] : null),
      h("div", {}, title, simulatedBadge(job.simulated), badges),
    ),
    h(
      "div",
      { class: "actions" },
      manageButtons(collection, job, refresh, () => go("#/")),
      actions,
    ),
  );
}

/**
 * @param {"fits" | "comparisons"} collection
 * @param {Job} job
 */
export function refitAddress(collection, { id, catalogue_id }) {
  return `#/catalogues/${catalogue_id}/fit?from=${collection}/${id}`;
}

/**
 * @param {"fits" | "comparisons"} collection
 * @param {Job} job
 */
export function refitLink(collection, job) {
  return h("a", { class: "button", href: refitAddress(collection, job) }, "Change and refit");
}

/**
 * A job's progress with a way to cancel it, or why it ended early and what to do next.
 * @param {string} path
 * @param {string} next The advice after a failure or a cancellation.
 */
export function progressPanel(path, next) {
  const status = taskStatus();
  const bar = h("progress", { "aria-label": "Progress" });
  const stage = h("span");
  const cancel = button("Cancel", () =>
    status.run("Cancelling…", () => send("POST", `${path}/cancel`)),
  );
  const line = h("div", { class: "spread" }, stage, cancel);
  const running = h("section", { class: "card stack" }, line, bar, status.element);
  const element = h("div", { class: "region" });

  /**
   * @param {Job} job
   * @param {string} doing
   */
  function update(job, doing) {
    if (isActive(job)) {
      bar.value = job.progress;
      stage.textContent = job.status === "queued" ? "Waiting for a free worker…" : doing;
      if (running.parentNode !== element) fill(element, running);
      return;
    }
    fill(
      element,
      job.status === "cancelled" && h("p", { class: "callout" }, `This was cancelled. ${next}`),
      job.status === "failed" &&
        h(
          "div",
          { class: "callout error", role: "alert" },
          h("p", {}, prose(job.error ?? "")),
          h("p", {}, next),
        ),
    );
  }

  return { element, update };
}

/** @param {([name: string, value: Child] | false)[]} entries */
export function facts(entries) {
  const items = entries
    .filter((entry) => entry !== false)
    .map(([name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, value)));
  return h("dl", { class: "facts" }, items);
}

/**
 * What any quotation of a result has to state.
 * @param {Result} result
 * @param {[name: string, value: Child]} sample
 */
export function resultFacts({ selection, request }, sample) {
  const { H0, Om0 } = request.cosmology;
  return facts([
    sample,
    ["Selection", selection],
    ["Errors", `${request.conversion} conversion`],
    Boolean(request.columns.z) && ["Cosmology", [`H₀ = ${H0}, Ω`, h("sub", {}, "m"), ` = ${Om0}`]],
  ]);
}

/**
 * A name for saved files, which says when they are of simulated data.
 * @param {Job} job
 * @param {string} content
 */
export function filenameOf({ name, simulated }, content) {
  const words = `${simulated ? "simulated " : ""}${name} ${content}`.toLowerCase();
  return words.match(/[\p{L}\d]+/gu)?.join("-") ?? content;
}
