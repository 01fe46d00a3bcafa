"""y for new objects of known x, or x for those of known y, through the fitted population."""

from typing import Any, Literal

import numpy as np

from scalerel.errors import InputError
from scalerel.model.relation import Relation
from scalerel.model.specification import complete
from scalerel.request import NewObject, PredictionRequest
from scalerel.result import AxisInfo, Estimate, Record, Result
from scalerel.sample.axes import axis_zero, convert, from_log, log_time_factor, to_log
from scalerel.summaries.estimates import estimate

_DRAWS = 16_000


class Prediction(Record):
    given: Literal["x", "y"]
    label: str
    """Of the quantity that is predicted."""
    unit: str
    log: bool
    """The values are base-10 logarithms, as the fitted column's were."""
    objects: list[Estimate]
    """The true value of each object, intrinsic scatter and the fit's uncertainty included."""


def predict(
    result: Result, request: PredictionRequest | dict[str, Any] | None = None, **fields: Any
) -> Prediction:
    """For objects drawn from the population that was fitted, before any selection."""
    request = PredictionRequest.parse(request, **fields)
    if request.given == "y" and result.group != "joint":
        raise InputError(
            f"Model {result.model} has no population, and inverting its line would be biased. "
            f"Predict x from model {result.model.removesuffix('u')}."
        )
    free = {name: np.resize(result.draws[name], _DRAWS) for name in result.parameters}
    theta = complete(free, result.fixed, result.x.pivot, result.x.log)
    known, wanted = (result.x, result.y) if request.given == "x" else (result.y, result.x)
    estimates = []
    for row, new in enumerate(request.objects, start=1):
        # Every object gets the same random numbers, so its answer does not depend on the others.
        rng, z = np.random.default_rng(result.request.seed), _redshift(result, new, row)
        value, error = _measurement(result, known, new, row)
        F = log_time_factor(z, result.request) if "z" in result.objects else 0.0
        value += float(axis_zero(known, z, result.request.cosmology))
        scale = _scatter_scale(result, rng)
        solve = _y_given_x if request.given == "x" else _x_given_y
        values, weights = solve(Relation(theta, F), value, error, scale, rng)
        if not weights.sum() > 0 or weights.sum() ** 2 < 100 * (weights @ weights):
            form = "a logarithm" if known.log else f"in {known.unit or 'the unit of the fit'}"
            raise InputError(
                f"Object {row} lies far outside the fitted population. Check that "
                f"{known.label} = {new.value:g} is {form}.",
                row=row,
            )
        steps = (np.arange(_DRAWS) + 0.5) / _DRAWS
        values = values[np.searchsorted(np.cumsum(weights / weights.sum()), steps)]
        physical = from_log(wanted, values - axis_zero(wanted, z, result.request.cosmology))
        estimates.append(Estimate(**estimate(physical)))
    return Prediction(
        given=request.given, label=wanted.label, unit=wanted.unit, log=wanted.log, objects=estimates
    )


def _redshift(result: Result, new: NewObject, row: int) -> np.ndarray:
    if new.z is None and "z" in result.objects:
        raise InputError(
            f"Object {row} needs a redshift, as the fit used them.", row=row, column="z"
        )
    return np.asarray(new.z or 0.0)


def _measurement(result: Result, axis: AxisInfo, new: NewObject, row: int) -> tuple[float, float]:
    if not axis.log and new.value - new.minus <= 0:
        raise InputError(
            f"Object {row}: {axis.label} and its lower bound must be above zero.", row=row
        )
    given = (np.asarray(number) for number in (new.value, new.minus, new.plus))
    shift, error = convert(*given, log=axis.log, conversion=result.request.conversion)
    return float(to_log(axis, new.value) + shift), float(error)


def _scatter_scale(result: Result, rng: np.random.Generator) -> np.ndarray | float:
    """Student's t is a Gaussian whose variance has this random factor."""
    options = result.request.options
    freedom = options.degrees_of_freedom
    return freedom / rng.chisquare(freedom, _DRAWS) if options.scatter == "student_t" else 1.0


def _y_given_x(
    relation: Relation, x: float, error: float, scale: Any, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    variance = error**2 + relation.theta.get("sigma_x", 0.0) ** 2
    noise = rng.standard_normal(_DRAWS)
    X, weights = x + np.sqrt(variance) * noise, np.ones(_DRAWS)
    if relation.population:
        # Each draw takes one Gaussian of the population, weighted by how well it explains x.
        pick = rng.integers(len(relation.population), size=_DRAWS)
        weight, mean, sd = (
            np.choose(pick, [np.broadcast_to(value, _DRAWS) for value in field])
            for field in zip(*relation.population, strict=True)
        )
        total = sd**2 + variance
        X = mean + sd**2 / total * (x - mean) + sd * np.sqrt(variance / total) * noise
        weights = weight / np.sqrt(total) * np.exp(-0.5 * (x - mean) ** 2 / total)
    mean, scatter = relation.at(X)
    return mean + np.sqrt(scale * scatter) * rng.standard_normal(_DRAWS), weights


def _x_given_y(
    relation: Relation, y: float, error: float, scale: Any, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Importance sampling from the exact answers for each straight piece and each Gaussian."""
    means, sds = [], []
    for segment in relation.segments():
        own = scale * segment.variance + error**2 + 1e-14
        for part in relation.population:
            precision = 1 / part.sd**2 + segment.slope**2 / own
            pulled = part.mean / part.sd**2 + segment.slope * (y - segment.intercept) / own
            means.append(pulled / precision)
            sds.append((1.3 if relation.has_break else 1.0) / np.sqrt(precision))
    pick = rng.integers(len(means), size=_DRAWS)
    X = np.choose(pick, means) + np.choose(pick, sds) * rng.standard_normal(_DRAWS)
    offered = sum(np.exp(-0.5 * ((X - m) / s) ** 2) / s for m, s in zip(means, sds, strict=True))
    mean, scatter = relation.at(X)
    variance = scale * scatter + error**2 + 1e-14
    likelihood = np.exp(-0.5 * (y - mean) ** 2 / variance) / np.sqrt(variance)
    weights = relation.population_density(X) * likelihood / offered
    return X + relation.theta.get("sigma_x", 0.0) * rng.standard_normal(_DRAWS), weights
