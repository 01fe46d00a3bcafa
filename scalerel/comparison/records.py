"""What a comparison of fits reports."""

from typing import TYPE_CHECKING

from scalerel.result import Criterion, Derived, Presented, Record, Result

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


class Ranked(Criterion):
    difference: float | None = None
    """From the best converged fit of the group; None for a fit that is not ranked."""
    difference_se: float | None = None
    """Paired over the objects; for `ln_evidence`, the Monte Carlo error."""


class Row(Record):
    fit: int
    """The index into the comparison's fits."""
    model: str
    label: str
    """The model's name, with whatever sets it apart from another fit of the same model."""
    description: str
    group: str
    converged: bool
    rank: int | None
    """By marginal WAIC within the group; None for an unconverged fit."""
    waic: Ranked | None = None
    wbic: Ranked | None = None
    loo: Ranked | None = None
    ln_evidence: Ranked | None = None
    waic_conditional: Ranked | None = None
    wbic_conditional: Ranked | None = None
    bayes_factor: float | None = None
    """Against the fit with the highest evidence, so at most 1."""
    probability: float | None = None
    """Within the group, from equal odds."""


class BreakEvidence(Record):
    """A model with a break against the same model without one."""

    model: str
    against: str
    ln_bayes_factor: float
    ln_bayes_factor_centred: float
    """With β_break's prior centred on β, and the break inside the sample's range."""
    se: float


class SubsampleRow(Record):
    fit: int
    split: str
    label: str
    model: str
    n: int
    converged: bool
    estimates: dict[str, Derived]
    """The relation's parameters, and the total evolution with its expectation."""


class Difference(Record):
    """The posterior of `second` minus `first`, two parts of one split."""

    split: str
    model: str
    first: str
    second: str
    parameter: str
    estimate: Derived
    probability_positive: float
    converged: bool


class ComparisonSummary(Record):
    table: list[Row]
    """The fits to the whole sample, by group and rank."""
    verdict: str
    breaks: list[BreakEvidence]
    subsamples: list[SubsampleRow]
    differences: list[Difference]


class Comparison(ComparisonSummary, Presented):
    fits: list[Result]

    def figure(self, name: str = "differences") -> "Figure":
        """One of `scalerel.figures.COMPARISON_FIGURES`, as the dashboard draws it."""
        from scalerel.figures import comparison_figure

        return comparison_figure(name, self)
