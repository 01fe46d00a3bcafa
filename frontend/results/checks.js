// Whether the model describes the data, and whether the sampler has converged.

import { h } from "../ui/dom.js";
import { count, fixed, standardError } from "../ui/numbers.js";
import { card } from "../ui/parts.js";
import { table } from "../ui/table.js";
import { fitFigure } from "./figures.js";
import { refitAddress } from "./job.js";

/** @param {import("./fit.js").Shown} shown */
export function tab(shown) {
  /** @param {string} name */
  const figure = (name) => fitFigure(shown, name).element;
  return [
    diagnostics(shown.fit),
    h("div", { class: "split even" }, ["residuals", "predictive"].map(figure)),
    h("div", { class: "split even" }, figure("influence"), criteria(shown)),
    figure("trace"),
  ];
}

/** @param {import("./fit.js").Shown} shown */
function criteria({ fit, vocabulary }) {
  const rows = Object.entries(fit.result.criteria);
  /** @type {import("../ui/table.js").Column<[string, Criterion]>[]} */
  const columns = [
    { title: "Criterion", cell: ([name]) => vocabulary.criteria[name] },
    {
      title: "Total (nats)",
      cell: ([, { value, se }]) => `${fixed(value, 2)} ± ${standardError(se)}`,
      kind: "number",
    },
  ];
  return card(
    "Criteria",
    rows.length ? table("Criteria", columns, rows) : h("p", {}, "None was asked for."),
    h(
      "small",
      {},
      "Lower is better, except for the evidence. Only differences between models count.",
    ),
  );
}

/** @param {FinishedFit} fit */
function diagnostics(fit) {
  const { parameters, sampler, converged, loo_flagged: flagged, criteria } = fit.result;
  const all = Object.values(parameters);
  const rHat = fixed(Math.max(...all.map(({ r_hat }) => r_hat)), 3);
  const ess = Math.round(Math.min(...all.map(({ ess_bulk }) => ess_bulk))).toLocaleString("en");
  const method = sampler.method === "nuts" ? "NUTS" : "independence Metropolis";
  const href = `${refitAddress("fits", fit)}&without=${flagged}`;
  const flags = flagged.length
    ? [
        `LOO flags ${count(flagged.length, "object")} with a Pareto k above 0.7, in row `,
        `${flagged.join(", ")}. Its estimate is unreliable there. `,
        h("a", { href }, "Refit without them"),
      ]
    : "LOO flags no object: every Pareto k is at most 0.7.";
  return card(
    "Diagnostics",
    h(
      "p",
      {},
      h("b", {}, converged ? "Converged. " : "Not converged. "),
      `The largest R-hat is ${rHat} (at most 1.01 is needed), and the smallest bulk ESS is ${ess} `,
      `(at least 1,000), from ${sampler.chains} chains of ${method}.`,
    ),
    "loo" in criteria && h("p", {}, flags),
  );
}
