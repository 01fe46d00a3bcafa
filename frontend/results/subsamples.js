// The fits to the parts of a split sample, and their differences.

import { h } from "../ui/dom.js";
import { estimate, math } from "../ui/notation.js";
import { percent } from "../ui/numbers.js";
import { card, unconvergedBadge } from "../ui/parts.js";
import { table } from "../ui/table.js";

/** @import { Column } from "../ui/table.js" */

const kind = "number";

/** @param {import("./comparison.js").Compared} compared */
export function subsamplesTab({ comparison, vocabulary, figure }) {
  const { subsamples, differences, fits } = comparison;
  if (!subsamples.length) {
    return h("p", { class: "card muted" }, "This fills in when a sub-sample's fit has finished.");
  }
  const terms = { ...vocabulary.parameters, ...vocabulary.derived };
  const estimates = Object.entries(terms)
    .filter(([name]) => subsamples.some((row) => name in row.estimates))
    .map(([name, { symbol, meaning }]) => ({
      title: math(symbol),
      hint: meaning,
      cell: (/** @type {SubsampleRow} */ row) =>
        name in row.estimates && estimate(row.estimates[name]),
      kind,
    }));
  /** @param {string} name */
  function model(name) {
    const title = vocabulary.models.find((offered) => offered.name === name)?.description;
    return h("abbr", { title }, name);
  }
  /** @type {Column<SubsampleRow>[]} */
  const parts = [
    {
      title: "Sub-sample",
      key: (row) => row.label,
      cell: ({ fit, label, converged }) => [
        h("a", { href: `#/fits/${fits[fit].id}` }, label),
        [" ", unconvergedBadge(converged)],
      ],
      kind: "unbroken",
    },
    { title: "Model", key: (row) => row.model, cell: (row) => model(row.model) },
    { title: "Objects", cell: (row) => row.n, kind },
    ...estimates,
  ];
  const evolves = subsamples.some((row) => "expected_evolution" in row.estimates);
  return [
    card(
      "Sub-samples",
      table("Sub-samples", parts, subsamples),
      h(
        "small",
        {},
        "Medians with 68.3% intervals. ",
        evolves &&
          "The total evolution γ + 1 stands beside its self-similar expectation 7/3 − 2β/3.",
      ),
    ),
    figure("subsamples"),
    differences.length > 0 && differencesCard(differences, terms, model),
  ];
}

/**
 * One row for each model and pair of sub-samples, with a column for each parameter.
 * @param {Difference[]} differences
 * @param {Record<string, Term>} terms
 * @param {(name: string) => Child} model
 */
function differencesCard(differences, terms, model) {
  const rows = Map.groupBy(differences, (one) =>
    JSON.stringify([one.first, one.second, one.model]),
  );
  const names = Object.keys(terms).filter((name) =>
    differences.some((one) => one.parameter === name),
  );
  /** @type {Column<Difference[]>[]} */
  const columns = [
    {
      title: "Sub-samples",
      key: ([row]) => row.split,
      cell: ([row]) => [`(${row.second}) − (${row.first}) `, unconvergedBadge(row.converged)],
      kind: "unbroken",
    },
    { title: "Model", key: ([row]) => row.model, cell: ([row]) => model(row.model) },
    ...names.map((name) => ({
      title: math(`Δ${terms[name].symbol}`),
      hint: terms[name].meaning,
      cell(/** @type {Difference[]} */ row) {
        const own = row.find(({ parameter }) => parameter === name);
        return (
          own && [
            estimate(own.estimate),
            h("small", {}, `${percent(own.probability_positive)} above 0`),
          ]
        );
      },
      kind,
    })),
  ];
  return card(
    "Differences",
    table("Differences", columns, [...rows.values()]),
    h(
      "small",
      {},
      "Medians with 68.3% intervals, and the posterior probability that the difference is positive.",
    ),
  );
}
