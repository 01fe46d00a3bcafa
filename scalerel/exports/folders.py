"""Saves every export in a folder, and finds the results in such a folder again."""

import os
import warnings
from collections.abc import Callable, Mapping, Sequence
from itertools import product
from pathlib import Path

import plotly.graph_objects as go

from scalerel.comparison.records import Comparison
from scalerel.errors import InputError
from scalerel.exports import images
from scalerel.exports.files import (
    SAVED_COMPARISON,
    SAVED_RESULT,
    comparison_files,
    fit_files,
    printed_figures,
)
from scalerel.exports.subject import Subject
from scalerel.result import Result

_MARKS = (SAVED_RESULT, SAVED_COMPARISON)


def _fit_folders(folder: Path, comparison: Comparison) -> dict[Path, Result]:
    return {
        folder / "fits" / f"{index:02d}-model-{fit.model}": fit
        for index, fit in enumerate(comparison.fits)
    }


def saved_fits(folder: Path) -> list[Path]:
    """The files of the fits that were saved in the folder last."""
    marks = [path for name in _MARKS if (path := folder / name).exists()]
    if not marks:
        return []
    latest = max(marks, key=lambda path: path.stat().st_mtime_ns)
    if latest.name == SAVED_RESULT:
        return [latest]
    comparison = Comparison.model_validate_json(latest.read_bytes())
    return [place / SAVED_RESULT for place in _fit_folders(folder, comparison)]


def _write(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)


def write_files(
    files: Mapping[Path, Callable[[], bytes]],
    figures: Mapping[Path, Callable[[], go.Figure]],
    image_formats: Sequence[str],
) -> list[Path]:
    """Files are replaced only in a folder that was saved in before. The first one marks it so."""
    if unknown := set(image_formats) - set(images.MEDIA_TYPES):
        raise InputError(f"There is no format {unknown.pop()!r}.", choices=list(images.MEDIA_TYPES))
    pictures = [stem.with_suffix(f".{kind}") for stem in figures for kind in image_formats]
    mark, *rest = *files, *pictures
    is_ours = any(mark.with_name(name).exists() for name in (mark.name, *_MARKS))
    if not is_ours and (taken := [path for path in rest if path.exists()]):
        raise InputError(f"{taken[0]} would be overwritten. Choose another folder.")
    if is_ours and not (mark.exists() and mark.read_bytes() == files[mark]()):
        # The figures of another result must not stay behind among this one's files.
        for stem, kind in product(figures, images.MEDIA_TYPES):
            stem.with_suffix(f".{kind}").unlink(missing_ok=True)
    for path, build in files.items():
        _write(path, build())
    if not pictures:
        return list(files)
    drawn = [draw() for draw in figures.values()]
    try:
        contents = images.render([(figure, kind) for figure in drawn for kind in image_formats])
    except images.NoChromeError as missing:
        warnings.warn(f"No figure was saved. {missing.message}", stacklevel=3)
        return list(files)
    for path, content in zip(pictures, contents, strict=True):
        _write(path, content)
    return [*files, *pictures]


def save_figure(figure: go.Figure, path: str | os.PathLike[str]) -> None:
    """Write a figure that was made with `journal=True`, in the format that the name ends in."""
    path = Path(path)
    if (kind := path.suffix.lower().removeprefix(".")) not in images.MEDIA_TYPES:
        raise InputError(f"{path} must end in .pdf, .svg or .png.")
    if not figure.to_dict()["layout"].get("meta"):
        raise InputError("Make the figure with journal=True, which gives it a width in print.")
    _write(path, images.render([(figure, kind)])[0])


def save(
    subject: Subject,
    folder: str | os.PathLike[str],
    image_formats: Sequence[str] = ("pdf",),
    overlays: Sequence[str] = (),
) -> list[Path]:
    """Write every export. Without Chrome the figures are left out, with a warning that says so."""
    folder = Path(folder)
    parts: dict[Path, Subject] = {folder: subject}
    if isinstance(subject, Comparison):
        parts |= _fit_folders(folder, subject)
    files: dict[Path, Callable[[], bytes]] = {}
    figures: dict[Path, Callable[[], go.Figure]] = {}
    for place, part in parts.items():
        exports = fit_files(part) if isinstance(part, Result) else comparison_files(part)
        names = ["result", "summary"] if isinstance(part, Result) else ["summary"]
        # There may be 200 sub-samples. The rest of their exports can be made from these two.
        if part is subject or (isinstance(part, Result) and not part.request.subsample):
            names += exports
            drawn = printed_figures(part, overlays)
            figures |= {place / "figures" / name: draw for name, (_, draw) in drawn.items()}
        files |= {place / exports[name].filename: exports[name].build for name in names}
    return write_files(files, figures, image_formats)
