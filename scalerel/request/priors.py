"""A prior, as a request gives it."""

from typing import Literal, Self

from pydantic import model_validator

from scalerel.request.base import Number, Positive, Strict

_NEEDS = {
    "uniform": {"low", "high"},
    "log_uniform": {"low", "high"},
    "normal": {"loc", "scale"},
    "log_normal": {"loc", "scale"},
    "cauchy": {"loc", "scale"},
    "gamma_precision": {"shape", "rate"},
}


class Prior(Strict):
    """A distribution, cut off at `low` and `high` where they are given.

    `log_normal` takes the mean and sd of the natural logarithm. `gamma_precision` is a Gamma
    distribution of 1 / value². A half-Cauchy is a `cauchy` with `loc` and `low` of 0.
    """

    distribution: Literal[
        "uniform", "log_uniform", "normal", "log_normal", "cauchy", "gamma_precision"
    ]
    low: Number | None = None
    high: Number | None = None
    loc: Number | None = None
    scale: Positive | None = None
    shape: Positive | None = None
    rate: Positive | None = None

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        given = {name for name, value in self if value is not None} - {"distribution"}
        needs = _NEEDS[self.distribution]
        if not needs <= given <= needs | {"low", "high"}:
            raise ValueError(f"a {self.distribution} prior takes {' and '.join(sorted(needs))}")
        if self.low is not None and self.high is not None and self.low >= self.high:
            raise ValueError("low must be below high; to fix a parameter, give one number")
        if self.distribution == "log_uniform" and self.low is not None and self.low <= 0:
            raise ValueError("a log_uniform prior needs a low above 0")
        return self

    def __str__(self) -> str:
        name = self.distribution.replace("_", "-")
        if self.distribution.endswith("uniform"):
            return f"{name}({self.low:.4g}, {self.high:.4g})"
        if self.distribution == "gamma_precision":
            text = f"Gamma({self.shape:.4g}, {self.rate:.4g}) on its inverse square"
        else:
            text = f"{name}({self.loc:.4g}, {self.scale:.4g})".replace("cauchy", "Cauchy")
        above = f", above {self.low:.4g}" if self.low is not None else ""
        below = f", below {self.high:.4g}" if self.high is not None else ""
        return text + above + below
