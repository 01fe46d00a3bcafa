"""The result of one fit, and its stored form."""

import io
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, PrivateAttr

from scalerel.errors import InputError
from scalerel.request import FitRequest, Prior

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

FORMAT_VERSION = 1
Interval = tuple[float, float]
Arrays = dict[str, np.ndarray]


class Record(BaseModel):
    # Postgres refuses NaN in JSON, so what does not exist is None or absent.
    model_config = ConfigDict(allow_inf_nan=False, use_attribute_docstrings=True)


class Estimate(Record):
    """A median with equal-tailed 68.3% and 95.4% intervals, and the first moments."""

    median: float
    interval68: Interval
    interval95: Interval
    mean: float
    sd: float
    skewness: float


class Mode(Record):
    share: float
    median: float
    interval68: Interval
    interval95: Interval


class Derived(Estimate):
    modes: list[Mode] = []
    """Empty unless there are two. Where the break has two, all follow it, the lower break first."""


class Parameter(Derived):
    r_hat: float
    ess_bulk: float
    ess_tail: float


class Criterion(Record):
    """A total in nats. Lower is better, except for `ln_evidence`."""

    value: float
    se: float
    """The spread over objects, as in the paper; for `ln_evidence`, the Monte Carlo error."""


class ExcludedRow(Record):
    row: int
    """Counted from 1."""
    name: str
    reason: str


class AxisInfo(Record):
    """How a fitted coordinate follows from its quantity: log(value × E(z)^ez_power / pivot)."""

    label: str
    unit: str
    pivot: float
    ez_power: float
    log: bool
    """Values on this axis are logarithms, as a custom relation's column gave them."""


class Source(Record):
    name: str
    sha256: str
    rows: int
    simulated: bool


class SamplerInfo(Record):
    method: Literal["metropolis", "nuts"]
    chains: int
    draws: int


class Presented(Record):
    """Shows as a table in a notebook or a terminal, and saves as every export."""

    def save(self, folder: str | Path) -> None:
        _exports().save(self, Path(folder))

    def _repr_html_(self) -> str:
        return _exports().html_summary(self)

    def __str__(self) -> str:
        return _exports().text_summary(self)


def _exports() -> Any:
    return import_module("scalerel.exports")


class Result(Presented):
    """One fit. Its arrays are in `draws`, `objects`, `curve`, `checks` and `prior_curves`."""

    format_version: int = FORMAT_VERSION
    model: str
    group: Literal["joint", "conditional"]
    """Whether the model describes (x, y), or y given x. Only fits of one group are ranked."""
    description: str
    equation: str
    n: int
    converged: bool
    parameters: dict[str, Parameter]
    """The free parameters."""
    fixed: dict[str, float]
    derived: dict[str, Derived]
    priors: dict[str, Prior]
    criteria: dict[str, Criterion]
    break_check: float | None = None
    """What ln_evidence gains if β_break's prior is centred on β and the break is in the sample."""
    loo_flagged: list[int] = []
    """Rows whose Pareto k is above 0.7."""
    selection: str
    """In words."""
    notes: list[str]
    """What a reader should know before quoting the fit."""
    excluded: list[ExcludedRow]
    x: AxisInfo
    y: AxisInfo
    request: FitRequest
    """As fitted: `columns` is filled in, and filters on x or y have become cuts."""
    source: Source
    sample_hash: str
    """Of the rows, their converted values and the selection: equal where fits can be compared."""
    sampler: SamplerInfo
    versions: dict[str, str]

    _arrays: dict[str, Arrays] = PrivateAttr(default_factory=dict)

    @property
    def draws(self) -> Arrays:
        """By free parameter and derived quantity, each of shape (chains, draws)."""
        return self._arrays["draws"]

    @property
    def objects(self) -> Arrays:
        """One entry an object, each of shape (n,). docs/results.md lists them."""
        return self._arrays["objects"]

    @property
    def curve(self) -> Arrays:
        """The fitted relation and its bands on a grid of x."""
        return self._arrays["curve"]

    @property
    def checks(self) -> Arrays:
        """Histograms of the sample and of catalogues simulated from the fit."""
        return self._arrays["checks"]

    @property
    def prior_curves(self) -> Arrays:
        """By free parameter, values and prior density over its draws' range, shape (2, m)."""
        return self._arrays["prior_curves"]

    def figure(self, name: str = "relation", **options: Any) -> "Figure":
        """One of `scalerel.figures.FIT_FIGURES`, as the dashboard draws it."""
        from scalerel.figures import figure

        return figure(name, self, **options)

    def attach(self, arrays: dict[str, Arrays]) -> Self:
        self._arrays = arrays
        return self

    def pack(self) -> bytes:
        """The whole result as a NumPy .npz archive, which holds no pickle."""
        entries: dict[str, Any] = {
            f"{group}/{name}": values
            for group, arrays in self._arrays.items()
            for name, values in arrays.items()
        }
        summary = np.frombuffer(self.model_dump_json().encode(), dtype=np.uint8)
        archive = io.BytesIO()
        np.savez(archive, summary=summary, allow_pickle=False, **entries)
        return archive.getvalue()

    @classmethod
    def unpack(cls, packed: bytes) -> Self:
        with np.load(io.BytesIO(packed), allow_pickle=False) as archive:
            result = cls.model_validate_json(archive["summary"].tobytes())
            arrays: dict[str, Arrays] = {}
            for key in archive.files:
                group, _, name = key.partition("/")
                if name:
                    arrays.setdefault(group, {})[name] = archive[key]
        if result.format_version > FORMAT_VERSION:
            raise InputError("This result was written by a newer scalerel. Upgrade to open it.")
        return result.attach(arrays)
