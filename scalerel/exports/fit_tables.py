"""Tables of parameters and objects, among them the paper's Tables 2, 3 and 5."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial

from scalerel.exports.tables import BLANK, Cells, Table
from scalerel.figures import labels
from scalerel.figures.corner import free_parameters
from scalerel.figures.rounding import (
    Rounding,
    each_mode,
    interval,
    number,
    percent,
    rounded,
    with_intervals,
)
from scalerel.figures.typeset import TERMS, Text, join, prose, superscript, unit, words
from scalerel.result import Derived, Result
from scalerel.vocabulary import DERIVED, PARAMETERS

FIRST_OBJECTS = 10
FIRST_EXCLUDED = 200
L_T_SCALE = 44
Named = Sequence[tuple[str, Result]]
"""Fits, each with what the first column of a table calls it."""


def marked(label: str, converged: bool) -> str:
    return label if converged else f"{label} (not converged)"


def summary_lines(estimate: Derived, *, both: bool = False) -> list[Text]:
    """One line, or one for each mode with its share of the draws."""
    modes = [
        with_intervals(mode, both=both) + " (" + percent(mode.share) + ")"
        for mode in estimate.modes
    ]
    return modes or [with_intervals(estimate, both=both)]


def _moment_lines(estimate: Derived) -> list[Text]:
    rounding = Rounding.of(estimate.mean, estimate.sd)
    mean, sd = rounding.digits(estimate.mean), rounding.digits(estimate.sd)
    moments = rounding.scaled(join(", ", (mean, sd))) + ", " + number(estimate.skewness, 2)
    if not estimate.modes:
        return [moments]
    return [moments, *summary_lines(estimate)]


def stacked(label: Cells, cells: Sequence[Sequence[Text]]) -> list[Cells]:
    """Rows for cells of one or more lines each."""
    depth = max(map(len, cells), default=1)
    return [
        [
            *(label if line == 0 else [""] * len(label)),
            *(cell[line] if line < len(cell) else "" for cell in cells),
        ]
        for line in range(depth)
    ]


def cell_lines(
    name: str,
    estimates: Mapping[str, Derived],
    fixed: Mapping[str, float],
    lines: Callable[[Derived], list[Text]],
) -> list[Text]:
    if name in estimates:
        return lines(estimates[name])
    return [number(fixed[name]) if name in fixed else BLANK]


def _by_model(
    fits: Named, wanted: Iterable[str], lines: Callable[[Derived], list[Text]]
) -> tuple[Cells, list[Cells]]:
    """A row for each fit, and a column for each wanted quantity that any of them estimates."""
    found = [fit.parameters | fit.derived for _, fit in fits]
    names = [name for name in wanted if any(name in estimates for estimates in found)]
    rows: list[Cells] = []
    for (label, fit), estimates in zip(fits, found, strict=True):
        cells = [cell_lines(name, estimates, fit.fixed, lines) for name in names]
        rows += stacked([marked(label, fit.converged)], cells)
    return ["Model", *(labels.parameter_title(fits[0][1], name) for name in names)], rows


def _about_modes(fits: Named) -> str:
    estimates = [e for _, fit in fits for e in (*fit.parameters.values(), *fit.derived.values())]
    if not any(estimate.modes for estimate in estimates):
        return ""
    return (
        " Where a posterior has two modes, each has a line with its median, its own intervals "
        "and its share of the draws."
    )


def posterior_tables(fits: Named) -> list[Table]:
    modes = _about_modes(fits)
    derived = [name for name in DERIVED if any(name in fit.derived for _, fit in fits)]
    meanings = "; ".join(f"{TERMS[name].symbol}: {TERMS[name].meaning}" for name in derived)
    contents = {
        "medians": (
            "Medians and intervals",
            "Posterior medians, with the offsets to their 68.3% and 95.4% intervals." + modes,
            _by_model(fits, PARAMETERS, partial(summary_lines, both=True)),
        ),
        "moments": (
            "Moments",
            "The mean, standard deviation and skewness of each marginal posterior." + modes,
            _by_model(fits, PARAMETERS, _moment_lines),
        ),
        "derived": (
            "Derived quantities",
            f"Derived quantities, with their 68.3% intervals. {meanings}.",
            _by_model(fits, DERIVED, summary_lines),
        ),
    }
    return [
        Table(name, title, prose(caption), header, rows, most_columns=5)
        for name, (title, caption, (header, rows)) in contents.items()
        if len(header) > 1
    ]


def model_table(fits: Named) -> Table:
    rows: list[Cells] = [[label, fit.description, prose(fit.equation)] for label, fit in fits]
    return Table("models", "Definitions", Text(), ["Model", "In words", "Equation"], rows, keys=3)


def short_table(fits: Named) -> Table:
    """The relation's own parameters, for each of several fits."""
    names = free_parameters([fit for _, fit in fits], population=False)
    title = "Medians and 68.3% intervals"
    return Table("short", title, Text(), *_by_model(fits, names, summary_lines))


def parameter_table(result: Result) -> Table:
    """One fit's parameters down the page, with their meanings and diagnostics."""
    estimates, rows = result.parameters | result.derived, []
    for name, term in TERMS.items():
        checks = [[Text()], [Text()]]
        if name in estimates:
            values = [
                summary_lines(estimates[name]),
                list(map(interval, each_mode(estimates[name]))),
            ]
        elif name in result.fixed:
            values = [[number(result.fixed[name])], [words("fixed")]]
        else:
            continue
        if parameter := result.parameters.get(name):
            checks = [[number(parameter.r_hat, 3)], [words(f"{parameter.ess_bulk:,.0f}")]]
        cells = [*values, *checks, [prose(term.meaning)]]
        rows += stacked([labels.parameter_title(result, name)], cells)
    header = ["Parameter", "Median, 68.3%", "95.4% interval", "R-hat", "ESS", "Meaning"]
    caption = words("Medians and equal-tailed intervals." + _about_modes([("", result)]))
    return Table("parameters", "Parameters", caption, header, rows, words=(5,))


def object_table(label: str, result: Result) -> Table:
    objects, header = result.objects, [words("Name")]
    rows: list[list[Text | str]] = [[name] for name in objects["name"][:FIRST_OBJECTS].tolist()]
    units = []
    for which in labels.AXES:
        what = labels.quantity(result, which)
        exponent = L_T_SCALE if which == "y" and result.request.relation == "L-T" else 0
        header += [f"{word} " + what.name for word in ("Mode", "Mean", "Sd")]
        if what.unit:
            scale = "10" + superscript(str(exponent)) + " " if exponent else Text()
            units.append(" " + what.name + " is in " + scale + unit(what.unit) + ".")
        columns = [objects[f"{which}_{part}"] / 10.0**exponent for part in ("mode", "mean", "sd")]
        for row, (mode, mean, sd) in zip(rows, zip(*columns, strict=True), strict=False):
            row += [rounded(value, Rounding.of(mean, sd)) for value in (mode, mean, sd)]
    caption = words(
        f"The posterior of each object's true values under model {marked(label, result.converged)}"
        f": the first {len(rows)} of {result.n:,} objects, all of which are in the objects table."
    )
    return Table("objects", "Objects", caption + join("", units), header, rows)


def excluded_table(result: Result) -> Table:
    first = result.excluded[:FIRST_EXCLUDED]
    caption = f"{len(result.excluded):,} of the {result.source.rows:,} rows were left out."
    if len(first) < len(result.excluded):
        caption += f" These are the first {len(first)}; the excluded table has all."
    rows = [[str(row.row), row.name, row.reason] for row in first]
    return Table("excluded", "Rows left out", words(caption), ["Row", "Name", "Reason"], rows, 3)


def excluded_summary(result: Result) -> str:
    """The commonest reasons, each with its first rows."""
    reasons = Counter(row.reason for row in result.excluded)
    parts = []
    for reason, count in reasons.most_common(4):
        rows = [str(row.row) for row in result.excluded if row.reason == reason][:5]
        listed = ", ".join(rows) + (f" and {count - 5:,} more" if count > 5 else "")
        parts.append(f"{reason} (row{'s' * (count > 1)} {listed})")
    more = ["and others"] * (len(reasons) > 4)
    return (
        f"Left out, {len(result.excluded):,} of {result.source.rows:,} rows: "
        + "; ".join(parts + more)
        + "."
    )
