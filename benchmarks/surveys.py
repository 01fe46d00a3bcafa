"""Flux-limited surveys of a steep temperature function, which the fitted model does not assume.

They are drawn by counting objects, with none of the product's code, and so test it from outside.
"""

from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd
from astropy.cosmology import FlatLambdaCDM
from scipy.special import ndtr

ALPHA, BETA, GAMMA, SIGMA = 44.6, 3.0, 0.0, 0.3
WIDTH = 0.15
ERROR_CUT = 0.25
Kind = Literal["bolometric", "soft band", "error cut"]
_LIMITS = {"bolometric": 1e-13, "soft band": 3e-14, "error cut": 3e-14}
_BATCH = 200_000
_UNIVERSE = FlatLambdaCDM(H0=70, Om0=0.27, Tcmb0=0)
_Z = np.linspace(0.1, 0.6, 200)
_LOG_T = np.linspace(np.log10(0.4), np.log10(20), 400)
_LOG_SPHERE = np.log10(4 * np.pi * _UNIVERSE.luminosity_distance(_Z).to_value("cm") ** 2)
_VOLUME = _UNIVERSE.differential_comoving_volume(_Z).value

COLUMNS = {
    "z": "z",
    "x": {"value": "T", "error": "e_T", "unit": "keV"},
    "y": {"value": "L", "error": "e_L", "unit": "erg/s"},
}


class Survey(NamedTuple):
    table: pd.DataFrame
    selection: dict[str, Any]

    def request(self, *, modelled: bool = True) -> dict[str, Any]:
        selection = self.selection if modelled else {"x_min": 1.0}
        return {"columns": COLUMNS, "conversion": "symmetric", "selection": selection}


def survey(kind: Kind, seed: int, n: int = 353, limit: float | None = None) -> Survey:
    rng, limit = np.random.default_rng(seed), limit or _LIMITS[kind]
    found: list[pd.DataFrame] = []
    while sum(map(len, found)) < n:
        found.append(_detections(kind, limit, rng))
    band = {"column": "flux", "unit": "erg/s/cm2"} if kind == "soft band" else "same"
    selection = {"x_min": 1.0, "flux_limit": {"value": limit, "width": WIDTH, "band": band}}
    if kind == "error cut":
        selection["error_cut"] = {"fraction": ERROR_CUT}
    return Survey(pd.concat(found, ignore_index=True)[:n], selection)


def _draw(grid: np.ndarray, density: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    below = np.append(0, np.cumsum(density[1:] + density[:-1]))
    return np.interp(rng.random(_BATCH) * below[-1], below, grid)


def _detections(kind: Kind, limit: float, rng: np.random.Generator) -> pd.DataFrame:
    z = _draw(_Z, _VOLUME, rng)
    # dn/dlog T ∝ T^−2 exp(−T / 4 keV)
    log_t = _draw(_LOG_T, 10 ** (-2 * _LOG_T) * np.exp(-(10**_LOG_T) / 4), rng)
    log_l = ALPHA + BETA * (log_t - np.log10(5)) + (1 + GAMMA) * np.log10(_UNIVERSE.efunc(z))
    log_l += SIGMA * rng.standard_normal(_BATCH)
    sphere = np.interp(z, _Z, _LOG_SPHERE)
    if kind == "error cut":
        # Errors go as flux^−½, and reach the cut at three times the flux limit.
        fraction = ERROR_CUT * (10 ** (log_l - sphere) / (3 * limit)) ** -0.5
        t_error, l_error = (
            share * fraction * 10 ** (0.1 * rng.standard_normal(_BATCH)) for share in (1, 0.5)
        )
        t_error, l_error = np.minimum(t_error, 1), np.minimum(l_error, 0.5)
    else:
        t_error, l_error = rng.uniform(0.04, 0.22, _BATCH), rng.uniform(0.03, 0.15, _BATCH)
    t = 10**log_t * np.exp(t_error * rng.standard_normal(_BATCH))
    luminosity = 10**log_l * np.exp(l_error * rng.standard_normal(_BATCH))
    flux = luminosity / 10**sphere
    if kind == "soft band":
        # The soft band's share falls with the true temperature, and redshift moves it a little.
        flux *= (1 + z) ** (0.6 * log_t - 0.2) / (2 + 0.28 * 10**log_t)
    kept = (t >= 1) & (rng.random(_BATCH) < ndtr(np.log10(flux / limit) / WIDTH))
    if kind == "error cut":
        kept &= t_error <= ERROR_CUT
    columns = {"z": z, "T": t, "e_T": t * t_error, "L": luminosity, "e_L": luminosity * l_error}
    return pd.DataFrame(columns | {"flux": flux})[kept]
