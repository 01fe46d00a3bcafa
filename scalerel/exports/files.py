"""Every file that can be had of a fit or a comparison."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import plotly.graph_objects as go

from scalerel import figures
from scalerel.comparison.records import Comparison
from scalerel.exports import data, formats, images, latex
from scalerel.exports import subject as about
from scalerel.exports.report import report
from scalerel.exports.subject import Subject
from scalerel.figures.points import MOST_VECTOR_POINTS
from scalerel.result import ExcludedRow, Result

SAVED_RESULT = "result.npz"
SAVED_COMPARISON = "comparison.json"
_FORMATS = {
    "ecsv": (formats.as_ecsv, "text/plain; charset=utf-8"),
    "fits": (formats.as_fits, "application/fits"),
    "csv": (formats.as_csv, "text/csv; charset=utf-8"),
}
_ARRAYS = {
    "draws": ("Posterior draws", data.draws),
    "covariance": ("Covariance of the parameters", data.covariance),
    "objects": ("Per-object posteriors", data.objects),
    "curve": ("Fitted curve", data.curve),
}
_WITH_POINTS = ("relation", "sample", "inferred", "residuals")


@dataclass(frozen=True)
class Export:
    filename: str
    """Never holds users' text, so it is safe in a header."""
    media_type: str
    title: str
    build: Callable[[], bytes]


def excluded_csv(rows: Sequence[ExcludedRow]) -> bytes:
    return formats.as_csv(formats.Data(data.excluded(rows)))


def _tables(
    subject: Subject, name: str, title: str, columns: Callable[[], list[formats.Column]]
) -> dict[str, Export]:
    """One table in each format. The link without a suffix is the ECSV."""

    def build(write: Callable[[formats.Data], bytes]) -> bytes:
        return write(data.described(subject, columns()))

    return {
        name if kind == "ecsv" else f"{name}_{kind}": Export(
            f"{name}.{kind}", media_type, f"{title} ({kind.upper()})", partial(build, write)
        )
        for kind, (write, media_type) in _FORMATS.items()
    }


def _documents(subject: Subject, summary_name: str) -> dict[str, Export]:
    left_out = data.excluded(about.leading_fit(subject)[1].excluded)
    return {
        "report": Export(
            "report.html",
            "text/html; charset=utf-8",
            "Report with methods (HTML)",
            lambda: report(subject).encode(),
        ),
        "latex": Export(
            "tables.tex",
            "application/x-tex",
            "Tables (LaTeX)",
            lambda: latex.document(subject).encode(),
        ),
        "summary": Export(
            summary_name,
            "application/json",
            "Summary (JSON)",
            lambda: subject.model_dump_json(indent=2).encode(),
        ),
        "excluded": Export(
            "excluded.csv",
            _FORMATS["csv"][1],
            "Rows left out (CSV)",
            lambda: formats.as_csv(data.described(subject, left_out)),
        ),
    }


def _printed(name: str, fits: Sequence[Result], overlays: Sequence[str]) -> go.Figure:
    first, *others = fits
    options = dict.fromkeys(overlays if name == "relation" else (), True)
    options["all_points"] = first.n <= MOST_VECTOR_POINTS and name in _WITH_POINTS
    return figures.figure(name, first, others=others, journal=True, **options)


def printed_figures(
    subject: Subject, overlays: Sequence[str] = ()
) -> dict[str, tuple[str, Callable[[], go.Figure]]]:
    """By name, each figure's title and what draws it for print.

    `overlays` are options of the relation's figure: "self_similar" and "published".
    """
    if isinstance(subject, Result):
        fits, titles, found = [subject], figures.FIT_FIGURES, {}
    else:
        fits = about.best_fits(subject)
        titles = about.OVERLAID if len(fits) > 1 else {}
        draw = partial(figures.comparison_figure, comparison=subject, journal=True)
        names = figures.comparison_figure_names(subject)
        found = {name: (figures.COMPARISON_FIGURES[name], partial(draw, name)) for name in names}
    return found | {
        name: (title, partial(_printed, name, fits, overlays)) for name, title in titles.items()
    }


def _pdfs(subject: Subject) -> dict[str, Export]:
    def build(draw: Callable[[], go.Figure]) -> bytes:
        return images.render([(draw(), "pdf")])[0]

    return {
        f"{name}_pdf": Export(
            f"{name}.pdf", images.MEDIA_TYPES["pdf"], f"{title} (PDF)", partial(build, draw)
        )
        for name, (title, draw) in printed_figures(subject).items()
    }


def fit_files(result: Result) -> dict[str, Export]:
    def netcdf() -> bytes:
        attributes = {"statement": about.statement(result), **data.metadata(result)}
        return formats.as_netcdf(result.draws, attributes)

    found = _documents(result, "result.json")
    for name, (title, columns) in _ARRAYS.items():
        found |= _tables(result, name, title, partial(columns, result))
    return found | {
        "arviz": Export("posterior.nc", "application/x-netcdf", "Draws for ArviZ (netCDF)", netcdf),
        "result": Export(
            SAVED_RESULT,
            "application/octet-stream",
            "Whole result, for scalerel (npz)",
            result.pack,
        ),
    }


def comparison_files(comparison: Comparison) -> dict[str, Export]:
    found = _documents(comparison, SAVED_COMPARISON)
    if comparison.table:
        found |= _tables(comparison, "table", "Comparison table", partial(data.ranking, comparison))
    for name, (title, columns) in _ARRAYS.items():
        stacked = partial(data.stack, comparison, columns)
        found |= _tables(comparison, name, f"{title}, all models", stacked)
    return found


def fit_exports(result: Result) -> dict[str, Export]:
    """By link name. Nothing is built until it is asked for."""
    return fit_files(result) | _pdfs(result)


def comparison_exports(comparison: Comparison) -> dict[str, Export]:
    """By link name. Tables of data hold the fits to the whole sample, one below the other."""
    return comparison_files(comparison) | _pdfs(comparison)
