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
      cell(/** @type {SubsampleRow} */ row) {
        const { parameters, derived } = /** @type {Result} */ (fits[row.fit].result);
        // The fit's own summary knows of two modes.
        return name in row.estimates && estimate(parameters[name] ?? derived[name]);
      },
      kind,
    }));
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
    { title: "Model", key: (row) => row.model, cell: (row) => row.model },
    { title: "Objects", cell: (row) => row.n, kind },
    ...estimates,
  ];
  /** @type {Column<Difference>[]} */
  const contrasts = [
    {
      title: "Sub-samples",
      key: (row) => row.split,
      cell: (row) => [`(${row.second}) − (${row.first}) `, unconvergedBadge(row.converged)],
    },
    { title: "Model", key: (row) => row.model, cell: (row) => row.model },
    {
      title: "Parameter",
      key: (row) => row.parameter,
      cell: (row) => math(terms[row.parameter].symbol),
    },
    { title: "Difference", cell: (row) => estimate(row.estimate), kind },
    {
      title: "Probability that it is positive",
      key: (row) => row.probability_positive,
      cell: (row) => percent(row.probability_positive),
      kind,
    },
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
    differences.length > 0 && card("Differences", table("Differences", contrasts, differences)),
  ];
}
