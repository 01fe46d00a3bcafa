// Which model the data support.

import { isActive } from "../api.js";
import { h } from "../ui/dom.js";
import { math, prose } from "../ui/notation.js";
import { count, fixed, percent, significant, standardError } from "../ui/numbers.js";
import { badge, card, fold, unconvergedBadge } from "../ui/parts.js";
import { table } from "../ui/table.js";

/** @import { Column } from "../ui/table.js" */
/** @import { Compared } from "./comparison.js" */

const RANKED = /** @type {const} */ (["waic", "wbic", "loo", "ln_evidence"]);
const CONDITIONAL = /** @type {const} */ (["waic_conditional", "wbic_conditional"]);
const kind = "number";

/** @param {Compared} compared */
export function rankingTab(compared) {
  const { comparison, figure } = compared;
  const { table: rows, verdict, breaks, fits } = comparison;
  const ranked = rows.filter(({ rank }) => rank != null);
  return [
    isActive(comparison) && ranked.length < 2
      ? h("p", { class: "card muted" }, "The table fills in as the fits finish.")
      : rows.length > 0 &&
        h("p", { class: "callout verdict" }, isActive(comparison) && "So far: ", prose(verdict)),
    rows.length > 0 && ranking(compared),
    failures(fits),
    h(
      "div",
      { class: "split" },
      ranked.length > 1 && figure("differences"),
      h(
        "div",
        { class: "stack" },
        breaks.length > 0 && breakCheck(breaks, comparison),
        notes(fits),
      ),
    ),
  ];
}

/**
 * @param {Fit[]} fits
 * @returns {Column<ComparisonRow>}
 */
export function modelColumn(fits) {
  return {
    title: "Model",
    key: (row) => row.model,
    cell(row) {
      const { id, result } = fits[row.fit];
      const flagged = result?.loo_flagged.length ?? 0;
      const flags = badge(`LOO flags ${flagged}`, "warning");
      return [
        h(
          "a",
          { href: `#/fits/${id}`, title: row.description, class: "unbroken" },
          h("b", {}, `Model ${row.label}`),
        ),
        [" ", unconvergedBadge(row.converged)],
        flagged > 0 && [" ", h("a", { href: `#/fits/${id}/checks` }, flags)],
        h("small", { class: "description" }, " ", row.description),
      ];
    },
  };
}

/** @param {Compared} compared */
function ranking({ comparison: { table: rows, fits }, vocabulary, order }) {
  /** @param {keyof ComparisonRow} name */
  const has = (name) => rows.some((row) => row[name] != null);
  /** @type {(Column<ComparisonRow> | false)[]} */
  const columns = [
    { title: "Rank", key: (row) => row.rank, cell: (row) => row.rank ?? "–" },
    modelColumn(fits),
    ...RANKED.filter(has).map((name) => ({
      title: `Δ${vocabulary.criteria[name]}`,
      key: (/** @type {ComparisonRow} */ row) => row[name]?.difference,
      cell: (/** @type {ComparisonRow} */ row) => difference(row[name]),
      kind,
    })),
    has("bayes_factor") && {
      title: "Bayes factor",
      hint: "Against the model with the highest evidence",
      key: (row) => row.bayes_factor,
      cell: ({ bayes_factor }) => (bayes_factor == null ? "–" : significant(bayes_factor, 2)),
      kind,
    },
    has("probability") && {
      title: "Probability",
      hint: "From equal odds",
      key: (row) => row.probability,
      cell: ({ probability }) => (probability == null ? "–" : percent(probability)),
      kind,
    },
  ];
  const totals = [...RANKED, ...CONDITIONAL].filter(has).map((name) => ({
    title: vocabulary.criteria[name],
    cell: (/** @type {ComparisonRow} */ { [name]: total }) =>
      total ? `${fixed(total.value, 1)} ± ${fixed(total.se, 1)}` : "–",
    kind,
  }));
  const [joint, conditional] = ["joint", "conditional"].map((group) =>
    rows.filter((row) => row.group === group),
  );
  return card(
    "Model comparison",
    joint.length > 0 &&
      h("div", { class: "ranking" }, table("Model comparison", columns, joint, order)),
    conditional.length > 0 && [
      h("h3", {}, "Models without a population, ranked apart"),
      h("div", { class: "ranking" }, table("Models without a population", columns, conditional)),
    ],
    h(
      "small",
      {},
      "Differences from the best model, in nats, with their standard errors. Lower is better, ",
      "except for the evidence. The rank is by WAIC; an unconverged fit has none.",
    ),
    fold(
      "Totals, with the paper's conditional criteria",
      table("Totals", [{ title: "Model", cell: (row) => row.label }, ...totals], rows),
      h(
        "small",
        {},
        "The conditional forms hardly depend on the model, so nothing is ranked by them.",
      ),
    ),
  );
}

/** @param {Ranked | null} criterion */
function difference(criterion) {
  if (criterion?.difference == null) return "–";
  if (criterion.difference === 0) return h("b", {}, "best");
  const error = h("span", { class: "muted" }, ` ± ${standardError(criterion.difference_se ?? 0)}`);
  return [fixed(criterion.difference, 2), error];
}

/**
 * @param {BreakEvidence[]} breaks
 * @param {Comparison} comparison
 */
function breakCheck(breaks, { table: rows, fits }) {
  /** @param {BreakEvidence} evidence */
  function chanceLink({ model, against }) {
    const simpler = rows.find((row) => row.label === against);
    const richer = rows.find((row) => row.label === model);
    if (!simpler || !richer) return null;
    const href = `#/fits/${fits[simpler.fit].id}/chance?against=${richer.model}`;
    return h("a", { href }, "Test on mocks");
  }
  /** @type {Column<BreakEvidence>[]} */
  const columns = [
    { title: "Models", cell: (row) => `${row.model} against ${row.against}` },
    {
      title: "ln Bayes factor",
      cell: (row) => `${fixed(row.ln_bayes_factor, 2)} ± ${standardError(row.se)}`,
      kind,
    },
    { title: "With a centred prior", cell: (row) => fixed(row.ln_bayes_factor_centred, 2), kind },
    { title: "Chance?", cell: chanceLink, kind },
  ];
  return card(
    "Is there a break?",
    table("Evidence for a break", columns, breaks),
    h(
      "small",
      {},
      "A positive number favours the break. In the third column ",
      math("β_break's prior is centred on β, and the break is kept inside the sample's range. "),
      "Where the two disagree, the prior decides and not the data.",
    ),
  );
}

/** @param {Fit[]} fits */
function failures(fits) {
  const lines = fits
    .filter(({ status }) => status === "failed")
    .map((fit) => {
      const link = h("a", { href: `#/fits/${fit.id}` }, fit.name);
      return h("li", {}, link, ": ", fit.error);
    });
  return (
    lines.length > 0 &&
    card(`${count(lines.length, "fit")} failed`, h("ul", { class: "notes" }, lines))
  );
}

/**
 * Each note of the fits to the whole sample, once, with the models that it concerns.
 * @param {Fit[]} fits
 */
function notes(fits) {
  const results = fits.flatMap(({ result, request }) =>
    result && !request.subsample ? result : [],
  );
  const lines = [...new Set(results.flatMap((result) => result.notes))].map((note) => {
    const models = results
      .filter((result) => result.notes.includes(note))
      .map(({ model }) => model);
    const scope = `Model${models.length > 1 ? "s" : ""} ${models.join(", ")}: `;
    const isPlain = models.length === results.length || note.includes(`model ${models.join()} `);
    return h("li", {}, !isPlain && h("b", {}, scope), prose(note));
  });
  return lines.length > 0 && card("Before you quote this", h("ul", { class: "notes" }, lines));
}
