"""The runs behind one fit: the posterior, and the tempered runs that its criteria need."""

from collections.abc import Callable, Collection
from functools import cached_property

import numpy as np

from scalerel import criteria
from scalerel.model import latents
from scalerel.model.likelihood import Likelihood
from scalerel.model.specification import Specification
from scalerel.request import CRITERIA, FitRequest
from scalerel.result import Arrays, Criterion
from scalerel.sample.objects import SMALLEST_ERROR, Objects
from scalerel.sampling.runs import Expectation, sample_for_means, sample_posterior
from scalerel.sampling.target import Target
from scalerel.selection.function import Selector

Progress = Callable[[float, str], None]

# Each has its own random numbers, so that asking for fewer criteria changes nothing else.
_STREAMS = ("posterior", "wbic", "wbic_conditional", "checks")
_POINTWISE_DRAWS = 4096
_WBIC_ESS = 6000
_ROUGH_TOLERANCE = 0.3
"""In nats, for the conditional WBIC, whose Monte Carlo error is larger still."""


class Inference:
    def __init__(
        self,
        objects: Objects,
        selector: Selector,
        spec: Specification,
        request: FitRequest,
        progress: Progress | None = None,
    ) -> None:
        self.objects, self.spec, self.request, self._progress = objects, spec, request, progress
        self.notes: list[str] = []
        self.stage(0.0, 0.45, "sampling")
        self.likelihood = Likelihood(objects, selector, spec)
        target = self._target(self.likelihood, 1.0)
        self.posterior = sample_posterior(target, self.rng("posterior"), request.sampling)
        self.numerical_error = self.likelihood.numerical_error

    def rng(self, stream: str) -> np.random.Generator:
        return np.random.default_rng([self.request.seed, _STREAMS.index(stream)])

    def stage(self, start: float, end: float, name: str) -> None:
        self._stage, self._ticks = (start, end, name), 0
        self._tick()

    def _tick(self) -> None:
        """A stage's length is not known beforehand, so its end is approached ever more slowly."""
        (start, end, name), ticks = self._stage, self._ticks
        self._ticks += 1
        if self._progress:
            self._progress(start + (end - start) * ticks / (ticks + 10), name)

    def _target(self, likelihood: Likelihood, power: float) -> Target:
        return Target(likelihood, set(self.request.priors), power, self._tick)

    @cached_property
    def latents(self) -> latents.Latents:
        theta = self.spec.theta(criteria.evenly_spaced(self.posterior.draws, latents.DRAWS))
        return latents.infer_latents(self.likelihood, theta, self.objects)

    def criteria(self, wanted: Collection[str]) -> tuple[dict[str, Criterion], Arrays]:
        """The totals that exist of those `wanted`, and the objects' parts that a result keeps."""
        self.stage(0.45, 0.55, "predictive criteria")
        count = _POINTWISE_DRAWS if {"waic", "loo"} & set(wanted) else 1024
        theta = self.spec.theta(criteria.evenly_spaced(self.posterior.draws, count))
        pointwise = criteria.predictive_parts(self.likelihood, theta, smooth="loo" in wanted)
        kept = {"influence", *wanted, *(["pareto_k"] if "loo" in wanted else [])}
        arrays = {name: values for name, values in pointwise._asdict().items() if name in kept}
        if "wbic" in wanted and (wbic := self._wbic()) is not None:
            arrays["wbic"] = wbic
        arrays |= {name: part for name, part in self._conditional(wanted).items() if name in wanted}
        totals = {name: criteria.total(arrays[name]) for name in CRITERIA if name in arrays}
        totals["ln_evidence"] = self.posterior.ln_evidence
        names = [name for name in CRITERIA if name in wanted and name in totals]
        return {name: totals[name] for name in names}, arrays

    def _means(
        self, name: str, likelihood: Likelihood, power: float, effective: int, draws: int
    ) -> Expectation | None:
        target = self._target(likelihood, power)
        run = sample_for_means(target, self.rng(name), self.request.sampling, effective, draws)
        if run.effective >= effective / 20:
            return run
        self.notes.append(f"The tempered run for {name} did not converge, so it is left out.")
        return None

    def _wbic(self) -> np.ndarray | None:
        self.stage(0.55, 0.8, "tempered run")
        run = self._means("wbic", self.likelihood, 1 / np.log(self.objects.n), _WBIC_ESS, 1024)
        if run and run.error > 0.4:
            self.notes.append(f"WBIC has a Monte Carlo error of {run.error:.1f} nats.")
        return run and criteria.wbic_parts(self.likelihood, run)

    def _conditional(self, wanted: Collection[str]) -> Arrays:
        """The paper's own forms, in which the likelihood is p(x, y | X, Y)."""
        objects, parts = self.objects, {}
        if not {"waic_conditional", "wbic_conditional"} & set(wanted):
            return {}
        exact = min(objects.x_error.min(), np.sqrt(objects.y_own_variance.min())) <= SMALLEST_ERROR
        if exact or objects.upper_limit.any() or self.spec.has("sigma_x"):
            self.notes.append(
                "The conditional criteria do not exist with a zero error, an upper limit or "
                "intrinsic scatter in x."
            )
            return {}
        self.stage(0.8, 0.9, "conditional criteria")
        parts["waic_conditional"] = criteria.conditional_waic_parts(self.latents)
        if "wbic_conditional" in wanted:
            # Tempering a Gaussian measurement by 1 / ln n multiplies its variance by ln n.
            blurred = objects.blurred(np.sqrt(np.log(objects.n)))
            likelihood = Likelihood(blurred, self.likelihood.selector, self.spec, _ROUGH_TOLERANCE)
            if run := self._means("wbic_conditional", likelihood, 1.0, 500, latents.DRAWS):
                parts["wbic_conditional"] = -latents.infer_latents(
                    likelihood, run.theta, objects
                ).log_p
        return parts
