"""Requests that start from a finished fit."""

from typing import Literal

from pydantic import Field

from scalerel.request.base import Number, Seed, Strict
from scalerel.request.fit import ModelName


class NewObject(Strict):
    """The known quantity of one object, in the unit of the fit's cuts (keV or erg/s for L–T)."""

    value: Number
    minus: Number = Field(0.0, ge=0)
    plus: Number = Field(0.0, ge=0)
    z: float | None = Field(None, ge=0, le=20)


class PredictionRequest(Strict):
    given: Literal["x", "y"] = "x"
    objects: list[NewObject] = Field(min_length=1, max_length=2000)


class CampaignRequest(Strict):
    """Catalogues simulated from a fit, each fitted with the fit's model and with a richer one."""

    mocks: int = Field(100, ge=2, le=1000)
    against: ModelName | None = None
    """The richer model. Left out, only bias and coverage are measured."""
    seed: Seed = 0
