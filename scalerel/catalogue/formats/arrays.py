"""Columns from typed arrays: astropy tables, DataFrames, and the formats that astropy reads."""

from typing import Any

import numpy as np

from scalerel.catalogue.cells import file_marks, text_column
from scalerel.catalogue.limits import check_shape
from scalerel.catalogue.table import TEXT, Column, Sheet

_LONGEST_VECTOR = 3


def _widen(single: np.ndarray) -> np.ndarray:
    """Single precision as the decimals that were meant, so that 1.1 passes a cut at 1.1."""
    with np.errstate(all="ignore"):
        exact = single.astype(float)
        digits = 6 - np.floor(np.log10(np.abs(exact)))
        scale = 10 ** np.abs(digits)
        rounded = np.where(
            digits >= 0, np.round(exact * scale) / scale, np.round(exact / scale) * scale
        )
        return np.where(rounded.astype(np.float32) == single, rounded, exact)


def _as_text(data: np.ndarray) -> np.ndarray:
    if data.dtype.kind in "UT":
        return data.astype(TEXT)
    cells = [c.decode(errors="replace") if isinstance(c, bytes) else str(c) for c in data.tolist()]
    return np.array([cell.replace("\0", "") for cell in cells], dtype=TEXT)


def array_columns(name: str, data: np.ndarray, mask: Any = False, **about: str) -> list[Column]:
    """One column, or one for each element of a short vector. Longer vectors give none."""
    mask = np.broadcast_to(mask, data.shape)
    if data.ndim > 1:
        width = int(np.prod(data.shape[1:]))
        data, mask = data.reshape(len(data), width), mask.reshape(len(data), width)
        return [
            column
            for i in range(width if width <= _LONGEST_VECTOR else 0)
            for column in array_columns(
                f"{name}_{i + 1}" if width > 1 else name, data[:, i], mask[:, i], **about
            )
        ]
    if data.dtype.kind in "fiub":
        is_single = data.dtype.kind == "f" and data.dtype.itemsize == 4
        column = Column(
            name, np.where(mask, np.nan, _widen(data) if is_single else data.astype(float))
        )
        if data.dtype.kind in "iu" and np.any(np.abs(column.values) > 2**53):
            column.cells = np.where(mask, "", data.astype(TEXT))
    else:
        cells = np.where(mask, "", _as_text(data))
        column = text_column(name, cells, file_marks([cells]))
    column.unit = about.get("unit") or column.unit
    column.description = " ".join(about.get("description", "").replace("\0", "").split())[:500]
    column.ucd = about.get("ucd", "")
    return [column]


def _caption(meta: dict[str, Any]) -> str:
    lines = []
    for key, value in meta.items():
        if isinstance(value, list):
            lines += [line for line in value if isinstance(line, str)]
        elif isinstance(value, str | int | float):
            lines.append(f"{key} = {value}")
    return "\n".join(lines[:500])


def from_astropy(table: Any) -> Sheet:
    check_shape(len(table), len(table.colnames))
    columns = []
    for name in table.colnames:
        source = table[name]
        data = getattr(source, "unmasked", source)
        unit = getattr(source, "unit", None)
        columns += array_columns(
            name,
            np.asarray(data if isinstance(data, np.ndarray) else [str(item) for item in data]),
            np.asarray(getattr(source, "mask", False)),
            unit="" if unit is None else str(unit),
            description=str(source.info.description or ""),
            ucd=str((source.info.meta or {}).get("ucd") or ""),
        )
    return Sheet(columns, _caption(table.meta))


def from_pandas(frame: Any) -> Sheet:
    check_shape(*frame.shape)
    if any(frame.index.names) or frame.index.dtype.kind not in "iu":
        frame = frame.reset_index(allow_duplicates=True)
    columns = []
    for position, name in enumerate(frame.columns):
        series = frame.iloc[:, position]
        is_nullable = series.dtype.kind in "fiub" and not isinstance(series.dtype, np.dtype)
        data = series.to_numpy(float, na_value=np.nan) if is_nullable else series.to_numpy()
        heading = " ".join(map(str, name)) if isinstance(name, tuple) else str(name)
        columns += array_columns(heading, data, series.isna().to_numpy())
    return Sheet(columns)
