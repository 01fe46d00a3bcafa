// Small pieces that several views share.

import { fill, h } from "./dom.js";
import { inPageTerms } from "./wording.js";

/**
 * @param {Child} label
 * @param {() => void} onclick
 * @param {Record<string, unknown>} [properties]
 */
export function button(label, onclick, properties = {}) {
  return h("button", { type: "button", onclick, ...properties }, label);
}

/** @param {unknown} problem */
export function problemBox(problem) {
  const message = problem instanceof Error ? problem.message : String(problem);
  return h("p", { class: "callout error", role: "alert" }, inPageTerms(message));
}

/**
 * A place that says that a task is under way, and then why it failed if it did.
 * A second task is ignored until the first has ended, so that a double click submits once.
 */
export function taskStatus() {
  const element = h("div", { class: "task", role: "status" });
  let busy = false;
  /**
   * @param {string} doing
   * @param {() => Promise<unknown>} task
   */
  async function run(doing, task) {
    if (busy) return;
    busy = true;
    fill(element, h("p", { class: "busy" }, doing));
    try {
      await task();
      fill(element);
    } catch (problem) {
      fill(element, problemBox(problem));
      element.scrollIntoView({ block: "nearest" });
    } finally {
      busy = false;
    }
  }
  return { element, run };
}

/**
 * A form that runs `submit` in the page, once its fields are valid.
 * @param {(event: SubmitEvent) => void} submit
 * @param {Record<string, unknown>} properties
 * @param {...Child} content
 */
export function form(submit, properties, ...content) {
  const element = h("form", properties, content);
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    submit(event);
  });
  return element;
}

/**
 * @param {Child} label
 * @param {Record<string, unknown>} [properties]
 */
export function submitButton(label, properties = {}) {
  return h("button", { type: "submit", class: "primary", ...properties }, label);
}

/**
 * @param {string} text
 * @param {"info" | "warning" | "error" | "plain"} tone
 */
export function badge(text, tone) {
  return h("span", { class: `badge ${tone}` }, text);
}

/** @param {boolean} simulated */
export function simulatedBadge(simulated) {
  return simulated && badge("Simulated", "info");
}

/** @param {boolean | null | undefined} converged */
export function unconvergedBadge(converged) {
  return converged === false && badge("Unconverged", "warning");
}

/**
 * How far a job has come, unless it is complete.
 * @param {{status: Status, progress: number}} job
 */
export function statusBadge({ status, progress }) {
  return {
    queued: badge("Queued", "plain"),
    running: badge(`Running, ${Math.floor(100 * progress)}%`, "plain"),
    failed: badge("Failed", "error"),
    cancelled: badge("Cancelled", "plain"),
    completed: null,
  }[status];
}

/**
 * @param {Child} title
 * @param {...Child} content
 */
export function card(title, ...content) {
  return h("section", { class: "card stack" }, h("h2", {}, title), content);
}

/**
 * @param {Child} title
 * @param {...Child} content
 */
export function fold(title, ...content) {
  const body = h("div", { class: "stack" }, content);
  return h("details", { class: "fold" }, h("summary", {}, title), body);
}

/**
 * Links between the views of one item.
 * @param {string} base
 * @param {[tab: string, title: string, ...unknown[]][]} entries
 * @param {string} current
 */
export function tabs(base, entries, current) {
  const links = entries.map(([tab, title]) =>
    h(
      "a",
      { href: tab ? `${base}/${tab}` : base, "aria-current": tab === current && "page" },
      title,
    ),
  );
  return h("nav", { class: "tabs", "aria-label": "Views" }, links);
}

/**
 * A place that is filled when `promised` arrives.
 * @template Value
 * @param {Promise<Value>} promised
 * @param {(value: Value) => Child} build
 */
export function whenLoaded(promised, build) {
  const element = h("div", { class: "region" }, h("p", { class: "busy" }, "Loading…"));
  promised.then(
    (value) => fill(element, build(value)),
    (problem) => fill(element, problemBox(problem)),
  );
  return element;
}
