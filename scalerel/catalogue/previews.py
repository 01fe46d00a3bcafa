"""The sample as it will be fitted, for a plot beside the mapping form."""

import numpy as np

from scalerel.catalogue.mapping.questions import Question
from scalerel.catalogue.mapping.resolution import likeliest_columns
from scalerel.catalogue.measurements import Measured, measure
from scalerel.catalogue.table import Catalogue
from scalerel.request import Analysis, Axis, Columns
from scalerel.result import ExcludedRow, Record

MAX_POINTS = 2000


class PreviewAxis(Record):
    label: str
    unit: str
    log: bool
    """The points' values and errors on this axis are logarithms."""


class Point(Record):
    row: int
    name: str
    z: float | None
    x: float
    x_minus: float
    x_plus: float
    y: float
    y_minus: float
    y_plus: float
    upper_limit: bool


class Preview(Record):
    rows: int
    """How many were read."""
    used: int
    excluded: list[ExcludedRow]
    points: list[Point]
    """At most 2,000, spread evenly over the rows used. For L–T, in keV and erg/s."""
    x: PreviewAxis
    y: PreviewAxis
    columns: Columns
    questions: list[Question]
    """What a fit with these columns would ask first."""
    notes: list[str]
    simulated: bool


def _describe(axis: Axis, usual: tuple[str, str] | None) -> PreviewAxis:
    label, unit = usual or (axis.value, axis.unit or "")
    return PreviewAxis(label=axis.label or label, unit=unit, log=axis.log)


def _at(measured: Measured, index: int, axis: str) -> dict[str, float]:
    return {
        axis: measured.value[index],
        f"{axis}_minus": measured.minus[index],
        f"{axis}_plus": measured.plus[index],
    }


def preview(catalogue: Catalogue, request: Analysis) -> Preview:
    """Unlike a fit, this goes ahead with the likeliest reading of whatever is in question."""
    # Those modules import this package.
    from scalerel.sample.build import apply_sharp_cuts
    from scalerel.sample.quoted import Quoted

    columns, questions = likeliest_columns(catalogue, request)
    request = request.model_copy(update={"columns": columns})
    sample = measure(catalogue, request)
    quoted = Quoted.of(catalogue, request, columns, sample)
    keep, excluded = apply_sharp_cuts(quoted, sample.excluded)
    used = np.flatnonzero(keep)
    shown = used[np.linspace(0, len(used) - 1, min(len(used), MAX_POINTS)).round().astype(int)]
    is_lt = request.relation == "L-T"
    return Preview(
        rows=catalogue.rows,
        used=len(used),
        excluded=excluded,
        points=[
            Point(
                row=sample.row[i],
                name=sample.name[i],
                z=None if sample.z is None else sample.z[i],
                upper_limit=bool(sample.upper_limit[i]),
                **_at(sample.x, i, "x"),
                **_at(sample.y, i, "y"),
            )
            for i in shown
        ],
        x=_describe(columns.x, ("T", "keV") if is_lt else None),
        y=_describe(columns.y, ("L", "erg/s") if is_lt else None),
        columns=columns,
        questions=questions,
        notes=sample.notes,
        simulated=catalogue.simulated,
    )
