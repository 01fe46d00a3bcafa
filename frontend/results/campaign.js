// A campaign of mock catalogues, which fills in as they are fitted.

import { follow, get, getVocabulary, isActive } from "../api.js";
import { fill, h } from "../ui/dom.js";
import { math, prose, withErrors } from "../ui/notation.js";
import { fixed, percent, rounded, significant } from "../ui/numbers.js";
import { card } from "../ui/parts.js";
import { figureCard } from "../ui/plot.js";
import { table } from "../ui/table.js";
import { facts, filenameOf, jobHeading, progressPanel } from "./job.js";

/** @param {import("../router.js").Route} route */
export async function view({ id, signal }) {
  const path = `/api/campaigns/${id}`;
  /** @type {[Campaign, Vocabulary]} */
  const [first, vocabulary] = await Promise.all([get(path, signal), getVocabulary()]);
  /** @type {FinishedFit} */
  const fit = await get(`/api/fits/${first.fit_id}`, signal);
  const progress = progressPanel(path, "The mocks that were finished are kept.");
  const body = h("div", { class: "region" });
  follow(path, first, signal, (campaign) => {
    const { result, finished, total } = campaign;
    progress.update(campaign, `${finished} of ${total} catalogues fitted, counting your own…`);
    if (!result) return;
    const drawn = !isActive(campaign) && result.converged > 1;
    const filename = filenameOf(campaign, "mocks");
    fill(
      body,
      facts([
        [
          "Mocks",
          `${result.converged} converged, ${result.unconverged} did not, ${result.failed} failed`,
        ],
        ["Selection", fit.result.selection],
      ]),
      h("p", { class: "callout verdict" }, isActive(campaign) && "So far: ", prose(result.verdict)),
      result.converged > 0 &&
        h("div", { class: "split" }, recovery(result, vocabulary), chance(result, vocabulary)),
      drawn && figureCard({ title: "The mocks", path: `${path}/figure`, filename, signal }).element,
    );
  });
  const trail = h("a", { href: `#/fits/${fit.id}/chance` }, fit.name);
  const download = `${filenameOf(first, "campaign")}.json`;
  const actions = h("a", { class: "button", href: path, download }, "Download as JSON");
  return [jobHeading("campaigns", first, { trail, actions }), progress.element, body];
}

/**
 * @param {CampaignResult} result
 * @param {Vocabulary} vocabulary
 */
function recovery({ parameters }, vocabulary) {
  const kind = "number";
  /** @type {import("../ui/table.js").Column<[string, Calibration]>[]} */
  const columns = [
    { title: "Parameter", cell: ([name]) => math(vocabulary.parameters[name].symbol) },
    {
      title: "Bias",
      cell: ([, { bias, bias_se }]) => withErrors(rounded(bias, [bias - bias_se, bias + bias_se])),
      kind,
    },
    { title: "Typical error", cell: ([, row]) => significant(row.typical_sd, 2), kind },
    { title: "In the 68% interval", cell: ([, row]) => percent(row.coverage68), kind },
    { title: "In the 95% interval", cell: ([, row]) => percent(row.coverage95), kind },
  ];
  return card(
    "Bias and coverage",
    table("Bias and coverage", columns, Object.entries(parameters)),
    h("small", {}, "The bias is the mean of median minus truth, over the mocks that converged."),
  );
}

/**
 * @param {CampaignResult} result
 * @param {Vocabulary} vocabulary
 */
function chance({ chance, model, against }, vocabulary) {
  const rows = Object.entries(chance);
  const kind = "number";
  /** @type {import("../ui/table.js").Column<[string, Chance]>[]} */
  const columns = [
    { title: "Criterion", cell: ([name]) => vocabulary.criteria[name] },
    { title: "Your data (nats)", cell: ([, row]) => fixed(row.observed, 2), kind },
    {
      title: "Mocks as strong",
      cell: ([, row]) => `${row.as_strong} of ${row.mocks.length}`,
      kind,
    },
    { title: "p", cell: ([, row]) => significant(row.p_value, 2), kind },
  ];
  return (
    rows.length > 0 &&
    card(
      `Preference for model ${against} over model ${model}`,
      table("Preference for the richer model", columns, rows),
      h("small", {}, `A positive number favours model ${against}, which is false in every mock.`),
    )
  );
}
