"""Published fits beside ours. The catalogues are in the folder `shared` beside the project."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import scalerel
from benchmarks.running import print_table

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


class Published(NamedTuple):
    file: str
    request: dict[str, Any]
    values: dict[str, tuple[float, float]]
    """With their errors. A is the normalisation, in units of the request's `y_pivot`."""


def _axis(value: str, low: str, high: str, unit: str, *, bounds: bool = False) -> dict[str, str]:
    names = ("lower", "upper") if bounds else ("minus", "plus")
    return {"value": value, "unit": unit, **dict(zip(names, (low, high), strict=True))}


XCS_DR1 = {
    "columns": {
        "z": "redshift",
        "x": _axis("temp", "temp_min", "temp_max", "keV"),
        "y": _axis("L500", "L500_min", "L500_max", "1e44 erg/s"),
    },
    "filters": [{"column": "redshiftType", "op": "==", "value": "spec"}],
}
_GILES = {
    "z": "z",
    "x": _axis("Tx", "Tx-", "Tx+", "keV"),
    "y": _axis("Lx", "Lx-", "Lx+", "1e44 erg/s"),
}
_EFEDS = {
    "z": "z",
    "x": _axis("T_500kpc", "T_500kpc_L", "T_500kpc_U", "keV", bounds=True),
    "y": _axis("L_500kpc", "L_500kpc_L", "L_500kpc_U", "erg/s", bounds=True),
}
_BLACK_HOLES = {
    "x": {"value": "SIG", "error": "DSIG", "log": True},
    "y": {"value": "MBH", "error": "DMBH", "log": True, "upper_limit": "UPPERLIMIT"},
}
_AS_THEIRS = {"conversion": "symmetric", "cosmology": {"Om0": 0.3}}
FITS = {
    "XCS-DR1, model 1u": Published(
        "xcs-dr1.fits",
        XCS_DR1 | {"model": "1u", "conversion": "symmetric"},
        {
            "alpha": (44.22, 0.07),
            "beta": (2.21, 0.13),
            "sigma": (0.28, 0.02),
            "gamma": (0.11, 0.46),
        },
    ),
    "XCS-DR1, model 0, 1 to 3 keV": Published(
        "xcs-dr1.fits", XCS_DR1 | {"selection": {"x_min": 1, "x_max": 3}}, {"beta": (2.04, 0.35)}
    ),
    "Giles et al. 2022": Published(
        "xcs-sdss-giles2022.csv",
        _AS_THEIRS | {"columns": _GILES, "pivot": 4, "y_pivot": 0.8e44},
        {"A": (3.05, 0.18), "beta": (3.07, 0.12)},
    ),
    "eFEDS": Published(
        "efeds-liu2022.csv",
        _AS_THEIRS
        | {"columns": _EFEDS, "pivot": 2.3, "y_pivot": 3e43}
        | {"filters": [{"column": "ID_SRC", "op": "!=", "value": 1023}]},
        {"A": (1.03, 0.09), "beta": (2.31, 0.13), "sigma": (0.19, 0.03)},
    ),
    "van den Bosch 2016": Published(
        "msigma-vandenbosch2016.fits",
        {"relation": "custom", "columns": _BLACK_HOLES}
        | {"filters": [{"column": "SELECTED", "op": "==", "value": 1}]},
        {"alpha": (-3.9, 0.5), "beta": (5.32, 0.23), "sigma": (0.49, 0.03)},
    ),
}


def refit(published: Published) -> tuple[scalerel.Result, dict[str, tuple[float, float]]]:
    """Our median and sd of each published value."""
    result = scalerel.fit(scalerel.read(DATA / published.file), published.request, criteria=[])
    draws = result.draws | {"A": 10 ** result.draws["alpha"]}
    return result, {name: (np.median(draws[name]), draws[name].std()) for name in published.values}


def main() -> None:
    def words(values: dict[str, tuple[float, float]]) -> str:
        symbols = {"alpha": "α", "beta": "β", "sigma": "σ", "gamma": "γ", "A": "A"}
        return ", ".join(f"{symbols[name]} {v:.2f} ± {e:.2f}" for name, (v, e) in values.items())

    def row(name: str) -> list[Any]:
        result, ours = refit(FITS[name])
        return [name, result.n, words(FITS[name].values), words(ours)]

    print_table(["Sample", "Objects", "Published or independent", "scalerel"], map(row, FITS))
