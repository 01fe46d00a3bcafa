"""Tables that compare models and sub-samples, among them the paper's Tables 4 and 6."""

from scalerel.comparison.records import Comparison, Ranked, Row, SubsampleRow
from scalerel.exports.fit_tables import cell_lines, marked, stacked, summary_lines
from scalerel.exports.tables import BLANK, Cells, Table
from scalerel.figures import labels
from scalerel.figures.comparison import group_name
from scalerel.figures.rounding import number, percent, with_error
from scalerel.figures.typeset import Text, prose, symbol, words
from scalerel.result import Result
from scalerel.vocabulary import CRITERION_NAMES

_RANKING = ("waic", "wbic", "loo", "ln_evidence")
_SUBSAMPLE_COLUMNS = (
    "alpha",
    "beta",
    "beta_break",
    "sigma",
    "total_evolution",
    "expected_evolution",
    "expected_evolution_break",
)


def _total(fit: Result, name: str) -> Text:
    if not (criterion := fit.criteria.get(name)):
        return BLANK
    # The spread over objects is the same for all models, and rounding to it would hide the rest.
    return with_error(criterion.value, criterion.se, decimals=None if name == "ln_evidence" else 1)


def criteria_table(fits: list[tuple[str, Result]]) -> Table | None:
    names = [name for name in CRITERION_NAMES if any(name in fit.criteria for _, fit in fits)]
    if not names:
        return None
    rows: list[Cells] = [
        [marked(label, fit.converged), *(_total(fit, name) for name in names)]
        for label, fit in fits
    ]
    caption = (
        "Information criteria, as totals in nats with their standard deviations over the objects. "
        "Lower is better, except for the evidence, whose error is that of the Monte Carlo estimate."
    )
    if any(name.endswith("conditional") for name in names):
        caption += " The conditional forms hardly depend on the model, and do not rank it."
    if len({fit.group for _, fit in fits}) > 1:
        caption += " Models 0u and 1u describe other data than the rest, and compare only together."
    header = ["Model", *(CRITERION_NAMES[name] for name in names)]
    return Table("criteria", "Criteria", words(caption), header, rows)


def _difference(ranked: Ranked | None) -> Text:
    if ranked is None or ranked.difference is None:
        return BLANK
    if not ranked.difference:
        return words("best")
    return with_error(ranked.difference, ranked.difference_se or 0.0)


def _ranking_row(row: Row, names: list[str]) -> Cells:
    cells = [marked(row.label, row.converged), str(row.rank) if row.rank else BLANK]
    cells += [_difference(getattr(row, name)) for name in names]
    if "ln_evidence" in names:
        cells.append(BLANK if row.bayes_factor is None else number(row.bayes_factor, digits=2))
        cells.append(BLANK if row.probability is None else percent(row.probability))
    return cells


def ranking_tables(comparison: Comparison) -> list[Table]:
    """One for each group that has more than one fit."""
    tables = []
    for group in dict.fromkeys(row.group for row in comparison.table):
        members = [row for row in comparison.table if row.group == group]
        names = [name for name in _RANKING if any(getattr(row, name) for row in members)]
        if len(members) < 2 or not names:
            continue
        header = ["Model", "Rank", *(f"Δ {CRITERION_NAMES[name]}" for name in names)]
        header += ["Bayes factor", "Probability"] * ("ln_evidence" in names)
        title = group_name(group, comparison.fits[0])
        caption = (
            f"{title}: differences from the best model by each criterion, in nats, with paired "
            "standard errors. Bayes factors are against the highest evidence, and probabilities "
            "start from equal odds."
        )
        rows = [_ranking_row(row, names) for row in members]
        tables.append(
            Table(f"ranking-{group}", title, words(caption), header, rows, most_columns=7)
        )
    return tables


def break_table(comparison: Comparison) -> Table | None:
    rows: list[Cells] = [
        [
            f"{row.model} against {row.against}",
            with_error(row.ln_bayes_factor, row.se),
            with_error(row.ln_bayes_factor_centred, row.se),
        ]
        for row in comparison.breaks
    ]
    caption = prose(
        "ln Bayes factors for a break; positive values favour it. The second column centres "
        "β_break's prior on β, and keeps the break inside the sample's range."
    )
    header = ["Models", "With the priors as fitted", "With the centred prior"]
    return Table("breaks", "Evidence for a break", caption, header, rows) if rows else None


def _estimates_row(label: str, fit: Result, names: list[str]) -> list[Cells]:
    estimates = fit.parameters | fit.derived
    fixed = dict(fit.fixed)
    if "gamma" in fixed:
        fixed["total_evolution"] = fixed["gamma"] + 1
    cells = [cell_lines(name, estimates, fixed, summary_lines) for name in names]
    return stacked([marked(fit.model, fit.converged), label, f"{fit.n:,}"], cells)


def subsample_table(comparison: Comparison) -> Table | None:
    """The sub-samples, after the whole sample's fits of the same models and of their breaks."""
    if not comparison.subsamples:
        return None
    parts: list[SubsampleRow] = comparison.subsamples
    wanted = {row.model for row in parts}
    wanted |= {row.model for row in comparison.breaks if row.against in wanted}
    fits = [("all", comparison.fits[row.fit]) for row in comparison.table if row.model in wanted]
    fits += [(row.label, comparison.fits[row.fit]) for row in parts]
    fits.sort(key=lambda named: (named[1].group, named[1].model))
    names = [
        name
        for name in _SUBSAMPLE_COLUMNS
        if any(name in fit.parameters or name in fit.derived for _, fit in fits)
    ]
    caption = "The relation in sub-samples: medians and 68.3% intervals."
    if "total_evolution" in names:
        caption += " The total exponent of E(z), γ + 1, stands beside its self-similar expectation."
    header: Cells = [
        "Model",
        "Sample",
        "Objects",
        *(labels.parameter_title(fits[0][1], n) for n in names),
    ]
    rows = [row for label, fit in fits for row in _estimates_row(label, fit, names)]
    return Table("subsamples", "Sub-samples", words(caption), header, rows, keys=3, most_columns=5)


def difference_table(comparison: Comparison) -> Table | None:
    rows: list[Cells] = []
    for row in comparison.differences:
        parts = f"({row.second}) − ({row.first})"
        cells = [summary_lines(row.estimate), [percent(row.probability_positive)]]
        rows += stacked([marked(row.model, row.converged), parts, symbol(row.parameter)], cells)
    caption = words(
        "The posterior of each difference between sub-samples, with its 68.3% interval."
    )
    header = ["Model", "Sub-samples", "Parameter", "Difference", "Chance that it is positive"]
    title = "Differences between sub-samples"
    return Table("differences", title, caption, header, rows, keys=3) if rows else None


def comparison_tables(comparison: Comparison) -> list[Table]:
    others = break_table(comparison), subsample_table(comparison), difference_table(comparison)
    return [*ranking_tables(comparison), *filter(None, others)]
