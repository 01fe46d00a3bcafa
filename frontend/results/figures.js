// The figures of a fit, with their switches. The switches live in the address.

import { get, send } from "../api.js";
import { go, keepInAddress } from "../router.js";
import { fill, h } from "../ui/dom.js";
import { Draft } from "../ui/draft.js";
import { tickField, ticksField } from "../ui/fields.js";
import { count, moment } from "../ui/numbers.js";
import { button, fold, taskStatus, unconvergedBadge, whenLoaded } from "../ui/parts.js";
import { figureCard } from "../ui/plot.js";
import { filenameOf } from "./job.js";

/** @import { Shown } from "./fit.js" */
/** @typedef {(shown: Shown, settings: Draft) => Child} OverlayPicker */

/** Past this many objects the server draws a subset unless asked for all. */
const MOST_POINTS = 1000;
const THINNED = ["relation", "sample", "inferred", "residuals"];

/**
 * @param {Shown} shown
 * @param {string} name
 * @param {object} [extras]
 * @param {[option: string, label: string][]} [extras.switches]
 * @param {OverlayPicker} [extras.overlays]
 * @param {Child} [extras.tools]
 * @param {(rows: number[]) => void} [extras.onselect]
 */
export function fitFigure(shown, name, { switches = [], overlays, tools, onselect } = {}) {
  const { fit, route, vocabulary } = shown;
  const offered = [...switches];
  if (fit.result.n > MOST_POINTS && THINNED.includes(name)) {
    offered.push(["all_points", `All ${count(fit.result.n, "object")}`]);
  }
  const settings = new Draft(
    Object.fromEntries(offered.map(([option]) => [option, route.query.has(option)])),
  );
  if (overlays) settings.set("others", route.query.get("others")?.match(/[^,]+/g) ?? []);
  const ticks = offered.map(([option, label]) => tickField(settings, option, label));
  const figure = figureCard({
    title: vocabulary.figures[name],
    path: `/api/fits/${fit.id}/figures/${name}`,
    filename: filenameOf(fit, name),
    signal: route.signal,
    options: () => settings.request,
    controls:
      (ticks.length > 0 || overlays) &&
      h("div", { class: "inline controls" }, ticks, overlays?.(shown, settings), tools),
    onselect,
  });
  figure.element.classList.add(`figure-${name}`);
  settings.onChange(figure.element, () => {
    keepInAddress(settings.request);
    figure.redraw();
  });
  return { ...figure, settings };
}

/**
 * The relation, in which points can be selected and left out of a new fit.
 * @param {Shown} shown
 * @param {OverlayPicker} overlays
 * @param {string} refit The address of the form that starts from what is shown.
 */
export function relationFigure(shown, overlays, refit) {
  const { fit } = shown;
  const { relation, columns } = fit.result.request;
  /** @type {[string, string][]} */
  const switches = [];
  if (relation === "L-T") switches.push(["self_similar", "Self-similar slope"]);
  if (relation === "L-T" && columns.band === "bolometric") {
    switches.push(["published", "The paper's relations"]);
  }
  const chosen = h("span", { role: "status" });
  const lasso = button(
    "Select points",
    () => {
      const on = lasso.ariaPressed !== "true";
      lasso.ariaPressed = String(on);
      figure.setDragMode(on ? "lasso" : "zoom");
      onselect([]);
    },
    { class: "small", "aria-pressed": "false" },
  );
  /** @param {number[]} rows */
  function onselect(rows) {
    const href = `${refit}&without=${rows}`;
    const label = `Refit without ${count(rows.length, "object")}`;
    const selecting = lasso.ariaPressed === "true";
    // Objects that are not drawn could not be selected, and would stay in the refit unseen.
    if (selecting && figure.settings.get("all_points") === false) {
      figure.settings.set("all_points", true);
    }
    const hint = selecting && h("small", {}, "Draw around those to leave out.");
    fill(chosen, rows.length ? h("a", { class: "button primary small", href }, label) : hint);
  }
  const tools = h("div", { class: "actions pushed" }, chosen, lasso);
  const figure = fitFigure(shown, "relation", { switches, overlays, tools, onselect });
  return figure.element;
}

/**
 * @param {Shown} shown
 * @param {OverlayPicker} overlays
 */
export function cornerFigure(shown, overlays) {
  const hasPopulation = shown.fit.result.group === "joint";
  return fitFigure(shown, "corner", {
    switches: hasPopulation ? [["population", "The population's parameters too"]] : [],
    overlays,
  }).element;
}

/**
 * The catalogue's other fits, to overlay or compare. They are fetched when the list is opened.
 * @type {OverlayPicker}
 */
export function otherFits({ fit }, settings) {
  const list = h("div", { class: "region" });
  const status = taskStatus();
  const compare = () =>
    status.run("Comparing…", async () => {
      const fit_ids = [fit.id, ...settings.get("others")];
      go(`#/comparisons/${(await send("POST", "/api/comparisons", { fit_ids })).id}`);
    });

  /** @param {JobEntry[]} fits */
  function choices(fits) {
    const others = fits.filter(({ id, status }) => id !== fit.id && status === "completed");
    if (!others.length)
      return h("small", {}, "There is no other yet. “Change and refit” makes one.");
    /** @type {[string, Child][]} */
    const members = others.map(({ id, name, created, converged }) => [
      id,
      [
        name,
        " ",
        unconvergedBadge(converged),
        h("span", { class: "muted" }, ` ${moment(created)}`),
      ],
    ]);
    return [
      h("div", { class: "choices" }, ticksField(settings, "others", members)),
      settings.region(
        () => settings.get("others").length > 0,
        (any) => any && h("div", { class: "actions" }, button("Compare these fits", compare)),
      ),
      status.element,
    ];
  }

  const section = fold("Overlay other fits", list);
  const load = () =>
    fill(list, whenLoaded(get(`/api/fits?catalogue_id=${fit.catalogue_id}`), choices));
  section.addEventListener("toggle", load, { once: true });
  section.open = settings.get("others").length > 0;
  return section;
}
