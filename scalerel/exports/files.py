"""Every file that can be had of a fit or a comparison, and saving them all in a folder."""

import os
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import plotly.graph_objects as go

from scalerel import figures
from scalerel.comparison.records import Comparison
from scalerel.errors import InputError
from scalerel.exports import data, formats, images, latex
from scalerel.exports import subject as about
from scalerel.exports.report import report
from scalerel.exports.subject import Subject
from scalerel.figures.points import MOST_VECTOR_POINTS
from scalerel.result import ExcludedRow, Result

SAVED_RESULT = "result.npz"
SAVED_COMPARISON = "comparison.json"
FITS_FOLDER = "fits"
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


def _figures(subject: Subject) -> dict[str, tuple[str, Callable[[], go.Figure]]]:
    """By name, each figure's title and what draws it for print."""
    if isinstance(subject, Comparison):
        draw = partial(figures.comparison_figure, comparison=subject, journal=True)
        names = figures.comparison_figure_names(subject)
        return {name: (figures.COMPARISON_FIGURES[name], partial(draw, name)) for name in names}
    everything = subject.n <= MOST_VECTOR_POINTS
    draw = partial(figures.figure, result=subject, journal=True)
    return {
        name: (title, partial(draw, name, all_points=everything and name in _WITH_POINTS))
        for name, title in figures.FIT_FIGURES.items()
    }


def _pdfs(subject: Subject) -> dict[str, Export]:
    def build(draw: Callable[[], go.Figure]) -> bytes:
        return images.render([(draw(), "pdf")])[0]

    return {
        f"{name}_pdf": Export(
            f"{name}.pdf", images.MEDIA_TYPES["pdf"], f"{title} (PDF)", partial(build, draw)
        )
        for name, (title, draw) in _figures(subject).items()
    }


def _fit_files(result: Result) -> dict[str, Export]:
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


def _comparison_files(comparison: Comparison) -> dict[str, Export]:
    found = _documents(comparison, SAVED_COMPARISON)
    if comparison.table:
        found |= _tables(comparison, "table", "Comparison table", partial(data.ranking, comparison))
    for name, (title, columns) in _ARRAYS.items():
        stacked = partial(data.stack, comparison, columns)
        found |= _tables(comparison, name, f"{title}, all models", stacked)
    return found


def fit_exports(result: Result) -> dict[str, Export]:
    """By link name. Nothing is built until it is asked for."""
    return _fit_files(result) | _pdfs(result)


def comparison_exports(comparison: Comparison) -> dict[str, Export]:
    """By link name. Tables of data hold the fits to the whole sample, one below the other."""
    return _comparison_files(comparison) | _pdfs(comparison)


def _folders(subject: Subject, folder: Path) -> dict[Path, Subject]:
    """A comparison's fits each get a folder, named by their place and model."""
    if isinstance(subject, Result):
        return {folder: subject}
    return {folder: subject} | {
        folder / FITS_FOLDER / f"{index:02d}-model-{fit.model}": fit
        for index, fit in enumerate(subject.fits)
    }


def save(
    subject: Subject, folder: str | os.PathLike[str], image_formats: Sequence[str] = ("pdf",)
) -> list[Path]:
    """Write every export. Without Chrome the figures are left out, with a warning that says so."""
    folder = Path(folder)
    files: dict[Path, Callable[[], bytes]] = {}
    pictures: dict[Path, Callable[[], go.Figure]] = {}
    for place, part in _folders(subject, folder).items():
        exports = _fit_files(part) if isinstance(part, Result) else _comparison_files(part)
        if isinstance(part, Result) and part is not subject and part.request.subsample:
            # There may be 200 of these. `scalerel export` makes the rest from the first file.
            exports = {name: exports[name] for name in ("result", "summary")}
        else:
            for name, (_, draw) in _figures(part).items():
                once = cache(draw)
                pictures |= {place / "figures" / f"{name}.{kind}": once for kind in image_formats}
        files |= {place / export.filename: export.build for export in exports.values()}

    is_ours = (folder / SAVED_RESULT).exists() or (folder / SAVED_COMPARISON).exists()
    if not is_ours and (taken := [path for path in (*files, *pictures) if path.exists()]):
        raise InputError(f"{taken[0]} would be overwritten. Choose another folder.")
    # What marks the folder as ours goes first, so that a save that was cut short can be redone.
    for path in sorted(files, key=lambda path: path.name not in (SAVED_RESULT, SAVED_COMPARISON)):
        _write(path, files[path]())
    try:
        jobs = [(draw(), path.suffix[1:]) for path, draw in pictures.items()]
        for path, image in zip(pictures, images.render(jobs) if jobs else [], strict=True):
            _write(path, image)
    except images.NoChromeError as missing:
        warnings.warn(f"No figure was saved. {missing.message}", stacklevel=2)
        return list(files)
    return [*files, *pictures]


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
