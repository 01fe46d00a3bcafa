"""One fit, from a catalogue and a request to its result."""

from collections.abc import Callable
from functools import cache
from importlib.metadata import version
from platform import python_version
from typing import Any

import numpy as np

from scalerel.catalogue import Catalogue
from scalerel.criteria import HIGHEST_PARETO_K, evenly_spaced
from scalerel.inference import Inference, Progress
from scalerel.model.likelihood import TOLERANCE
from scalerel.model.priors import is_positive
from scalerel.model.specification import specify, with_tails
from scalerel.request import FitRequest
from scalerel.result import Arrays, Derived, Parameter, Result, SamplerInfo, Source
from scalerel.runtime import one_thread
from scalerel.sample.build import Sample, build_sample
from scalerel.sampling.diagnostics import HIGHEST_R_HAT, LOWEST_ESS
from scalerel.summaries import wording
from scalerel.summaries.estimates import derived_draws, estimate, joint_modes
from scalerel.summaries.predictive import predictive_checks
from scalerel.summaries.priors import break_check, prior_curves, prior_notes
from scalerel.summaries.relation import Curve, object_arrays
from scalerel.vocabulary import PARAMETERS

_LIBRARIES = ("scalerel", "numpyro", "jax", "numpy", "scipy", "astropy", "pandas", "arviz-stats")


def fit(
    catalogue: Catalogue,
    request: FitRequest | dict[str, Any] | None = None,
    *,
    progress: Progress | None = None,
    **fields: Any,
) -> Result:
    """Fit one model. `fields` are those of `FitRequest`, and override `request`.

    `progress(fraction, stage)` is called as the fit goes on; an exception from it ends the fit.
    """
    sample = build_sample(catalogue, FitRequest.parse(request, **fields))
    with one_thread():
        spec = specify(sample.request, sample.objects, sample.selector)
        inference = Inference(sample.objects, sample.selector, spec, sample.request, progress)
        return _result(catalogue, sample, inference)


@cache
def _versions() -> dict[str, str]:
    return {name: version(name) for name in _LIBRARIES} | {"python": python_version()}


def _result(catalogue: Catalogue, sample: Sample, inference: Inference) -> Result:
    request, spec, posterior = sample.request, inference.spec, inference.posterior
    criteria, parts = inference.criteria(request.criteria)
    inference.stage(0.9, 1.0, "summarising")
    draws, derived = posterior.draws, _derived(sample, inference)
    theta = spec.theta(evenly_spaced(draws, min(2000, request.sampling.draws)))
    curve = Curve(sample, theta)
    objects = object_arrays(sample, curve, inference.latents) | parts
    selector, tailed = inference.likelihood.selector, with_tails(theta, request.options)
    checks = predictive_checks(sample, selector, tailed, curve, inference.rng("checks"))
    positive = [name for name in draws if is_positive(name, spec.x_axis)]
    modes = joint_modes(draws | derived, [*positive, "normalisation"])
    parameters = {
        name: Parameter(
            **estimate(values), **posterior.diagnoses[name]._asdict(), modes=modes[name]
        )
        for name, values in draws.items()
    }
    flagged = objects["row"][objects.get("pareto_k", 0 * objects["row"]) > HIGHEST_PARETO_K]
    chains, length = next(iter(draws.values())).shape
    result = Result(
        model=request.model,
        group="joint" if spec.has("mu") else "conditional",
        description=wording.description(request),
        equation=wording.equation(sample, spec),
        n=sample.objects.n,
        converged=posterior.converged,
        parameters=parameters,
        fixed=spec.fixed,
        derived={
            name: Derived(**estimate(values), modes=modes[name]) for name, values in derived.items()
        },
        priors=spec.priors,
        criteria=criteria,
        break_check=break_check(spec, draws, sample) if "ln_evidence" in criteria else None,
        loo_flagged=flagged.tolist(),
        selection=wording.selection_words(sample, spec),
        notes=_notes(sample, inference, parameters, len(flagged)),
        excluded=sample.excluded,
        x=sample.quoted.x.info,
        y=sample.quoted.y.info,
        request=request,
        source=Source(
            name=catalogue.name,
            sha256=catalogue.sha256,
            rows=catalogue.rows,
            simulated=catalogue.simulated,
        ),
        sample_hash=sample.hash(),
        sampler=SamplerInfo(method=posterior.method, chains=chains, draws=chains * length),
        versions=_versions(),
    )
    return result.attach(
        {
            "draws": draws | derived,
            "objects": objects,
            "curve": curve.arrays(),
            "checks": checks,
            "prior_curves": prior_curves(spec, draws),
        }
    )


def _derived(sample: Sample, inference: Inference) -> Arrays:
    """The derived quantities that vary."""
    request, draws, y = sample.request, inference.posterior.draws, sample.quoted.y.info
    like = next(iter(draws.values()))
    every = {
        name: np.full_like(like, value) for name, value in inference.spec.fixed.items()
    } | draws
    self_similar = (request.relation, request.time_factor, request.x_ez_power, y.ez_power) == (
        "L-T",
        "E(z)",
        0,
        -1,
    )
    derived = derived_draws(every, None if y.log else y.pivot, self_similar=self_similar)
    return {name: values for name, values in derived.items() if np.ptp(values) > 0}


def _notes(
    sample: Sample, inference: Inference, parameters: dict[str, Parameter], flagged: int
) -> list[str]:
    spec, posterior, notes = inference.spec, inference.posterior, []

    def symbols(applies: Callable[[str], Any]) -> str:
        return ", ".join(PARAMETERS[name].symbol for name in parameters if applies(name))

    if lagging := symbols(lambda name: not posterior.diagnoses[name].converged):
        notes.append(
            f"Not converged: {lagging} did not reach R-hat ≤ {HIGHEST_R_HAT} and ESS ≥ "
            f"{LOWEST_ESS}. Do not quote this fit. Raise sampling.budget or sampling.draws, "
            "narrow the priors, or choose a simpler model."
        )
    if bimodal := symbols(lambda name: parameters[name].modes):
        notes.append(f"Two modes in {bimodal}: quote each with its share, not the overall median.")
    if not spec.has("mu") and sample.selection != "none modelled":
        notes.append(
            f"In model {sample.request.model} the selection only chooses the rows. It adds "
            "nothing to the likelihood, so its bias is not corrected."
        )
    if "sigma_x" in spec.priors:
        notes.append(
            "Intrinsic scatter in x trades off against the slope and σ. Unless the distribution "
            "of x is far from one Gaussian, the data cannot fix it, and β then follows its prior."
        )
    if (part := sample.request.subsample) and part.missing:
        notes.append(f"Sub-sample {' and '.join(part.missing)} has too few objects to be fitted.")
    if flagged:
        notes.append(
            f"LOO is unreliable for {flagged} of the objects (Pareto k above {HIGHEST_PARETO_K})."
        )
    if inference.numerical_error > 3 * TOLERANCE:
        notes.append(
            f"The likelihood's quadrature is only good to {inference.numerical_error:.2g} nats, "
            "even at its finest. The sample is very large, or the scatter is far smaller than the "
            "errors on x."
        )
    notes += prior_notes(spec, posterior.draws) + inference.notes + sample.row_notes
    return notes + sample.selection_notes * spec.has("mu")
