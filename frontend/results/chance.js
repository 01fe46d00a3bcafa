// Starting a campaign of mock catalogues from a fit, and the fit's earlier campaigns.

import { get, send } from "../api.js";
import { go } from "../router.js";
import { h } from "../ui/dom.js";
import { Draft } from "../ui/draft.js";
import { choiceField, fieldRow, numberField } from "../ui/fields.js";
import { moment } from "../ui/numbers.js";
import { card, form, statusBadge, submitButton, taskStatus, whenLoaded } from "../ui/parts.js";

/**
 * The models that have all that `name` has, and more.
 * @param {Model[]} models
 * @param {string} name
 */
function richerThan(models, name) {
  const own = models.find((model) => model.name === name);
  const features = /** @type {const} */ (["gamma", "gamma_sigma", "has_break"]);
  return models.filter(
    (model) =>
      model !== own &&
      model.flat === own?.flat &&
      features.every((feature) => model[feature] || !own[feature]),
  );
}

/** @param {import("./fit.js").Shown} shown */
export function tab({ fit, route, vocabulary }) {
  const richer = richerThan(vocabulary.models, fit.result.model);
  const asked = richer.find(({ name }) => name === route.query.get("against"));
  const against = (asked ?? richer.find(({ has_break }) => has_break) ?? richer[0])?.name;
  const hint =
    !["0", "0u"].includes(fit.result.model) &&
    "To ask whether this fit's own break or evolution is chance, start from a fit without it.";
  const draft = new Draft({ against }, { mocks: 100, seed: 0 });
  const status = taskStatus();
  const start = () =>
    status.run("Starting…", async () => {
      const { id } = await send("POST", "/api/campaigns", { ...draft.request, fit_id: fit.id });
      go(`#/campaigns/${id}`);
    });
  /** @type {[string, string][]} */
  const choices = richer.map(({ name, description }) => [name, `${name}: ${description}`]);
  const question = form(
    start,
    { class: "card stack" },
    h("h2", {}, "Test this fit on mock catalogues"),
    h(
      "p",
      {},
      "Catalogues are simulated from this fit, with your own redshifts, errors and selection, and ",
      "each is fitted again. That shows each parameter's bias and coverage, and how often a richer ",
      "model is preferred as strongly as in your data when it is false.",
    ),
    choiceField(
      draft,
      "against",
      "The richer model",
      [...choices, [undefined, "None: only bias and coverage"]],
      { hint },
    ),
    fieldRow(
      numberField(draft, "mocks", "Mock catalogues", { whole: true }),
      numberField(draft, "seed", "Seed", { whole: true }),
    ),
    status.element,
    h("div", { class: "actions" }, submitButton("Run the mocks")),
  );
  const earlier = whenLoaded(get(`/api/campaigns?fit_id=${fit.id}`), campaignList);
  return h("div", { class: "split" }, question, earlier);
}

/** @param {JobEntry[]} campaigns */
function campaignList(campaigns) {
  const lines = campaigns.map((campaign) => {
    const link = h("a", { href: `#/campaigns/${campaign.id}` }, campaign.name);
    const title = h("div", { class: "actions" }, link, statusBadge(campaign));
    return h("li", {}, title, h("small", {}, moment(campaign.created)));
  });
  return lines.length > 0 && card("Earlier campaigns", h("ul", { class: "entries" }, lines));
}
