"""The sample as it will be fitted, beside the form that maps its columns."""

from dataclasses import replace

import numpy as np
import plotly.graph_objects as go

from scalerel.catalogue import Preview
from scalerel.catalogue.previews import Point
from scalerel.figures import labels, points
from scalerel.figures.sheet import Sheet, axis, physical_axis
from scalerel.request import Analysis

HEIGHT = 380


def preview_figure(preview: Preview, request: Analysis, *, journal: bool = False) -> go.Figure:
    sheet = Sheet(journal)
    mapped = request.model_copy(update={"columns": preview.columns})
    x, y = (
        replace(labels.requested_quantity(mapped, which), log=getattr(preview, which).log)
        for which in labels.AXES
    )
    warnings = [labels.SIMULATED] * preview.simulated
    if not preview.points:
        sheet.panel(axis(x.title(), showticklabels=False), axis(y.title(), showticklabels=False))
        return sheet.finish(["No row is left to fit"], warnings, HEIGHT)

    objects = {
        name: np.array([getattr(point, name) for point in preview.points])
        for name in Point.model_fields
        if getattr(preview.points[0], name) is not None
    }
    x_span, y_span = points.log_span(x, objects["x"]), points.log_span(y, objects["y"], 0.1)
    panel = sheet.panel(physical_axis(x, x.title(), x_span), physical_axis(y, y.title(), y_span))
    if "z" in objects:
        points.colour_by_redshift(sheet, objects["z"])
    objects = points.describe(points.shown(sheet, objects, False, preview.used), x, y)
    points.add_measurements(panel, objects, y, y_span[1] - y_span[0])
    return sheet.finish([], warnings, HEIGHT)
