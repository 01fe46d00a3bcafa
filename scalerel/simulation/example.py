"""A simulated catalogue like the paper's: 0.1 < z < 0.6, T > 1 keV and asymmetric errors."""

from typing import TYPE_CHECKING

import numpy as np
from pydantic import Field

from scalerel.errors import InputError
from scalerel.model.specification import complete, free_parameters
from scalerel.request import FitRequest, Options
from scalerel.request.base import Number, Seed, Strict
from scalerel.request.fit import ModelName
from scalerel.sample.axes import PAPER_PIVOT, convert, log_ez
from scalerel.sample.objects import Objects
from scalerel.selection.function import Selector
from scalerel.simulation.engine import replicate

if TYPE_CHECKING:
    from astropy.table import Table

# Close to the paper's Table 2, and to the temperatures of its sample.
TYPICAL = {
    "alpha": 44.6,
    "beta": 3.1,
    "sigma": 0.3,
    "gamma": 0.6,
    "gamma_sigma": -0.4,
    "T_break": 1.8,
    "beta_break": 1.2,
    "mu": -0.28,
    "sigma_mu": 0.2,
    "gamma_mu": 1.4,
}
_EXTENSIONS = Options(
    gaussians=3,
    evolving_width=True,
    break_scatter=True,
    smooth_break=True,
    evolving_break=True,
    evolving_slope=True,
    x_scatter=True,
)


class _Request(Strict):
    n: int = Field(ge=5, le=200_000)
    seed: Seed
    model: ModelName
    parameters: dict[str, Number]


def simulate(
    n: int = 353, *, seed: int = 0, model: str = "0", parameters: dict[str, float] | None = None
) -> "Table":
    """A catalogue drawn from `model`, with typical values for the parameters not given.

    Any parameter may be given, those of the model's extensions too; `meta["parameters"]` has
    the ones used.
    """
    from astropy.table import Table

    wanted = _Request.parse(n=n, seed=seed, model=model, parameters=parameters or {})
    truth, rng = _truth(wanted), np.random.default_rng(wanted.seed)
    z = np.round(0.1 + 0.5 * rng.beta(1.5, 1.8, n), 4)
    F = log_ez(z, FitRequest().cosmology)
    size = 0.25 * rng.beta(2.2, 2.2, n) + 0.004
    fractions = {
        "T": size * (1 + np.outer((-1, 1), size * rng.uniform(0.4, 1.4, n))),
        "L": size * rng.uniform(0.3, 0.8, n) * rng.uniform(0.9, 1.1, (2, n)),
    }
    x, y = (convert(np.ones(n), *fractions[key], log=False, conversion="moments") for key in "TL")
    guess = truth["mu"] + truth["gamma_mu"] * F + truth["sigma_mu"] * rng.standard_normal(n)
    cut = np.log10(1 / PAPER_PIVOT) + x.shift
    design = Objects(guess, 0 * F, x.error, y.error, 0 * F, F, np.zeros(n, dtype=bool))
    theta = complete(
        {name: np.array([value]) for name, value in truth.items()}, {}, PAPER_PIVOT, False
    )
    try:
        (mock,) = replicate(design, Selector(cut, np.full(n, np.inf)), theta, rng)
    except ArithmeticError as error:
        raise InputError(f"{error} Raise mu or sigma_mu.") from None
    table = Table({"name": [f"SIM-{k:0{len(str(n))}d}" for k in range(1, n + 1)], "z": z})
    for key, unit, log_value in (
        ("T", "keV", mock.x - x.shift + np.log10(PAPER_PIVOT)),
        ("L", "1e44 erg/s", mock.y - y.shift + F - 44),
    ):
        if np.abs(log_value).max() > 30:
            raise InputError(f"These parameters give absurd values of {key}. Check alpha and mu.")
        for suffix, fraction in zip(("", "_minus", "_plus"), (1, *fractions[key]), strict=True):
            values = fraction * 10**log_value
            digits = 10 ** (5 - np.floor(np.log10(values)))
            table[key + suffix] = np.round(values * digits) / digits
            table[key + suffix].unit = unit
    table["L"].description = "Bolometric luminosity"
    table["simulated"] = "yes"
    table.meta = {"simulated": True, "model": wanted.model, "seed": seed, "parameters": truth}
    return table


def _truth(wanted: _Request) -> dict[str, float]:
    names = free_parameters(FitRequest(), wanted.model.removesuffix("u"))
    if {"T_break", "beta_break"} & set(wanted.parameters):
        names += ["T_break", "beta_break"]
    truth = {"gamma": 0.0, "gamma_sigma": 0.0} | {name: TYPICAL[name] for name in names}
    known = free_parameters(FitRequest(options=_EXTENSIONS), "7" if "T_break" in truth else "4")
    for name, value in wanted.parameters.items():
        if name not in known:
            raise InputError(
                f"Model {wanted.model} has no parameter {name!r}. It takes {', '.join(known)}.",
                choices=list(known),
            )
        if value <= 0 and any(part in name for part in ("T_break", "ratio", "width")):
            raise InputError(f"{name} must be above zero.")
        if (value < 0 and name in ("sigma", "sigma_x")) or (value <= 0 and name == "sigma_mu"):
            raise InputError(f"{name} must be above zero.")
    truth |= wanted.parameters
    for k in (2, 3):
        if any(name.endswith(f"_{k}") for name in truth):
            truth = {f"offset_{k}": 2.0, f"width_ratio_{k}": 1.0, f"weight_ratio_{k}": 0.5} | truth
    return truth
