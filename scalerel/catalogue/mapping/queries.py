"""Completes a mapping's units, and queries what is probably a mistake."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from scalerel.catalogue import error_bars
from scalerel.catalogue.mapping import scales
from scalerel.catalogue.mapping.companions import share_bracketed
from scalerel.catalogue.mapping.questions import Choice, Question, confirmed, with_axis
from scalerel.catalogue.table import Catalogue
from scalerel.catalogue.units import QUANTITY, Which, axis_factor
from scalerel.request import Axis, Columns

AXES: tuple[Which, Which] = ("x", "y")
_NEARLY_ALL = 0.8
_NO_ERRORS: dict[str, Any] = {
    **dict.fromkeys(("error", "minus", "plus", "lower", "upper")),
    "percent": False,
}


def _scale_choices(columns: Columns, which: Which, options: list[scales.Scale]) -> list[Choice]:
    percent = getattr(columns, which).percent
    return [
        Choice(
            label=str(scale),
            columns=with_axis(columns, which, percent=percent and not scale.log, **scale._asdict()),
        )
        for scale in options
    ]


def _likely_scales(catalogue: Catalogue, columns: Columns, which: Which) -> list[scales.Scale]:
    if which == "x":
        return scales.temperature_scales(catalogue.column(columns.x.value), columns.x.log)
    return scales.luminosity_scales(catalogue, columns)


def _settle_unit(
    catalogue: Catalogue, columns: Columns, which: Which
) -> tuple[Columns, Question | None]:
    """The mapping with the likeliest unit on one axis, and the question if that is in doubt."""
    axis: Axis = getattr(columns, which)
    unit = axis.unit or scales.stated_unit(catalogue.column(axis.value), which)
    if unit is None:
        options = _likely_scales(catalogue, columns, which)
        choices = _scale_choices(columns, which, options)
        is_simulators = catalogue.simulated and options[0].unit == "1e44 erg/s"
        if (len(options) > 1 and not is_simulators) or options[0].log != axis.log:
            message = (
                f'The file does not give the unit of "{axis.value}". Known L–T relations suggest '
                f"{options[0]}."
            )
            question = Question(field=f"{which}.unit", message=message, choices=choices)
            return choices[0].columns, question
        unit = options[0].unit
    columns = with_axis(columns, which, unit=unit)
    axis_factor(getattr(columns, which), which, "L-T")
    # A simulation need not resemble real clusters.
    simulators = catalogue.simulated and unit in ("keV", "1e44 erg/s") and not axis.log
    if columns.confirmed or simulators:
        return columns, None

    stated = scales.Scale(unit, axis.log)
    if which == "x":
        typical = scales.typical_temperature(catalogue, columns)
        if scales.is_cluster_temperature(typical):
            return columns, None
        finding = f"gives a median {QUANTITY[which]} of {typical:.3g} keV, unlike any cluster's"
    else:
        offset = scales.luminosity_offset(catalogue, columns)
        if not abs(offset) > scales.TOLERANCE:
            return columns, None
        side = "above" if offset > 0 else "below"
        finding = f"puts the sample {abs(offset):.1f} dex {side} known L–T relations"
    options = [scale for scale in _likely_scales(catalogue, columns, which) if scale != stated][:2]
    choices = _scale_choices(columns, which, options)
    choices.append(Choice(label=f"{stated}, as stated", columns=confirmed(columns)))
    likelier = f" Its unit is more likely {options[0]}." if options else ""
    message = f'Read as {stated}, "{axis.value}" {finding}.{likelier}'
    return choices[0].columns, Question(field=f"{which}.unit", message=message, choices=choices)


def _error_doubts(catalogue: Catalogue, axis: Axis) -> Iterator[tuple[str, str, dict[str, Any]]]:
    """Each doubt about an axis's errors: what is wrong, a likelier reading, and its changes."""
    names = error_bars.error_columns(axis)
    if not names:
        return
    value, low, high = (catalogue.column(name) for name in (axis.value, names[0], names[-1]))
    quoted = " and ".join(f'"{name}"' for name in names)
    present = ~np.isnan(value.numbers + low.numbers + high.numbers)
    count = np.count_nonzero(present)
    # Beside a value of 10⁴⁴, an error of 0.1 is zero too.
    is_relative = axis.log or axis.percent or error_bars.is_percent(low) or error_bars.is_dex(low)
    negligible = 0 if is_relative else 1e-12 * np.abs(value.numbers)
    zeros = np.count_nonzero(present & (np.abs(low.numbers) + np.abs(high.numbers) <= negligible))
    if count and zeros >= _NEARLY_ALL * count:
        yield (
            f"{quoted}: {zeros} of {count} errors are zero or negligible. They would count as "
            "exact measurements, and any real errors as intrinsic scatter.",
            "",
            {},
        )
        return
    if error_bars.is_percent(low) and not error_bars.is_percent(value):
        if not (axis.percent or axis.log or axis.lower):
            yield f"The file gives {quoted} in per cent.", "Per cent", {"percent": True}
        return
    if count < 5 or axis.percent:
        return
    share = share_bracketed(value, low, high)
    if axis.minus and share >= 0.98:
        yield (
            f'{quoted} lie on either side of "{axis.value}", as bounds do, not offsets.',
            "Bounds",
            _NO_ERRORS | {"lower": axis.minus, "upper": axis.plus},
        )
    elif axis.lower and share < 0.5:
        yield (
            f'{quoted} do not lie on either side of "{axis.value}", so they are hardly bounds.',
            "Offsets",
            _NO_ERRORS | {"minus": axis.lower, "plus": axis.upper},
        )


def _query_errors(
    catalogue: Catalogue, columns: Columns, which: Which
) -> tuple[Columns, Question | None]:
    for message, label, changes in _error_doubts(catalogue, getattr(columns, which)):
        likelier = with_axis(columns, which, **changes)
        choices = [Choice(label=label, columns=likelier)] if changes else []
        choices.append(Choice(label="Use the errors as they are", columns=confirmed(columns)))
        return likelier, Question(field=f"{which}.error", message=message, choices=choices)
    return columns, None


def settle(catalogue: Catalogue, columns: Columns) -> tuple[Columns, list[Question]]:
    """An L–T mapping with its units filled in and the likeliest answer to each of its questions."""
    questions: list[tuple[Which, Question]] = []
    for step in (_settle_unit,) if columns.confirmed else (_settle_unit, _query_errors):
        for which in AXES:
            columns, question = step(catalogue, columns, which)
            if question:
                questions.append((which, question))
    # Each choice is a whole mapping, so it takes the other axis as that was settled.
    for which, question in questions:
        other: Which = "y" if which == "x" else "x"
        for choice in question.choices:
            choice.columns = with_axis(choice.columns, other, getattr(columns, other))
    return columns, [question for _, question in questions]
