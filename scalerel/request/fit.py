"""The requests for one fit and for a comparison."""

from typing import Annotated, Any, Literal, get_args

from pydantic import BeforeValidator, Field, field_validator, model_validator

from scalerel.request.base import Number, Positive, Seed, Strict, Text
from scalerel.request.columns import Columns, Cosmology, Filter
from scalerel.request.priors import Prior
from scalerel.request.selection import Selection

_ModelName = Literal["0", "1", "2", "3", "4", "5", "6", "7", "0u", "1u"]
ModelName = Annotated[
    _ModelName, BeforeValidator(lambda name: str(name) if type(name) is int else name)
]
CriterionName = Literal[
    "waic", "wbic", "loo", "ln_evidence", "waic_conditional", "wbic_conditional"
]
MODELS: tuple[_ModelName, ...] = get_args(_ModelName)
CRITERIA: tuple[CriterionName, ...] = get_args(CriterionName)
Power = Annotated[float, Field(ge=-20, le=20)]


class Options(Strict):
    """Extensions of the paper's model. Those of the break apply to the models that have one."""

    gaussians: int = Field(1, ge=1, le=3)
    """How many Gaussians make up the distribution of x."""
    evolving_width: bool = False
    """The width of that distribution evolves (gamma_sigma_mu)."""
    break_scatter: bool = False
    """The scatter differs below the break (sigma_break_ratio)."""
    smooth_break: bool = False
    """Slope and scatter change over a free width (break_width)."""
    evolving_break: bool = False
    """The break moves with redshift (gamma_break)."""
    evolving_slope: bool = False
    """The slope evolves (gamma_beta)."""
    x_scatter: bool = False
    """x has intrinsic scatter too (sigma_x)."""
    scatter: Literal["normal", "student_t"] = "normal"
    degrees_of_freedom: float = Field(4.0, ge=2, le=30)
    """Of the Student-t scatter."""


class Sampling(Strict):
    method: Literal["auto", "nuts"] = "auto"
    """"auto" is independence Metropolis, and falls back on NUTS by itself."""
    draws: int = Field(8000, ge=400, le=100_000)
    """Draws kept, over four chains."""
    budget: int = Field(8, ge=1, le=32)
    """How many times longer than planned a fit may sample in order to converge."""


class Subsample(Strict):
    """Marks a fit as one part of a split sample."""

    split: Text
    label: Text
    missing: list[Text] = Field([], max_length=8)
    """The labels of the split's parts that had too few objects to be fitted."""


class Analysis(Strict):
    """What a fit and a comparison share."""

    relation: Literal["L-T", "custom"] = "L-T"
    columns: Columns | None = None
    """Left out, the proposed mapping serves if it is unambiguous."""
    filters: list[Filter] = Field([], max_length=50)
    exclude_rows: list[int] = Field([], max_length=200_000)
    """Rows to leave out, counted from 1."""
    selection: Selection = Selection()
    conversion: Literal["moments", "symmetric"] = "moments"
    cosmology: Cosmology = Cosmology()
    pivot: Positive | None = None
    """Of x, never as a logarithm: 5 keV for L–T, otherwise 1."""
    y_pivot: Positive = 1.0
    x_ez_power: Power = 0.0
    """x is multiplied by this power of E(z)."""
    y_ez_power: Power | None = None
    """The same for y: −1 for L–T, otherwise 0."""
    time_factor: Literal["E(z)", "1+z"] = "E(z)"
    reference_redshift: float = Field(0.0, ge=0, le=20)
    options: Options = Options()
    priors: dict[Text, Prior | Number] = Field({}, max_length=30)
    """By parameter: another prior, or a number that fixes it."""
    criteria: list[CriterionName] = Field(list(CRITERIA), max_length=len(CRITERIA))
    sampling: Sampling = Sampling()
    seed: Seed = 0


class FitRequest(Analysis):
    model: ModelName = "0"
    subsample: Subsample | None = None


class Split(Strict):
    """Sub-samples below and above each value in `at`, or one for each value of `column`."""

    column: Text | None = None
    """Left out, the sample is split in x, and `at` is in the unit of the cuts."""
    at: list[Number] = Field([], max_length=4)
    models: list[ModelName] | None = Field(None, min_length=1, max_length=len(MODELS))
    """Left out, the comparison's models."""


class ComparisonRequest(Analysis):
    models: list[ModelName] = Field(list(MODELS), min_length=1, max_length=len(MODELS))
    split: Split | None = None
    paper: bool = False
    """Run the paper's analysis: the ten models, and the sub-samples at 2 and 3 keV."""

    @model_validator(mode="before")
    @classmethod
    def _from_a_fits_request(cls, given: Any) -> Any:
        """`models` takes the place of `model`, so that a fit's request serves with it added."""
        if not (isinstance(given, dict) and "model" in given):
            return given
        return {"models": [given["model"]]} | {k: v for k, v in given.items() if k != "model"}

    @field_validator("models", mode="before")
    @classmethod
    def _all_models(cls, models: Any) -> Any:
        return list(MODELS) if models in ("all", ["all"]) else models
