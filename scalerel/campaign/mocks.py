"""Simulates and fits the catalogues of a campaign."""

from typing import Any

import numpy as np

from scalerel.campaign.records import Campaign, MockOutcome, Recovery
from scalerel.campaign.summary import check_campaign, summarise_campaign
from scalerel.catalogue import Catalogue
from scalerel.inference import Inference, Progress
from scalerel.model.specification import specify, with_tails
from scalerel.request import CampaignRequest, Sampling
from scalerel.result import Result
from scalerel.runtime import one_thread
from scalerel.sample.build import build_sample
from scalerel.selection.function import Selector
from scalerel.simulation.engine import replicate


def run_mock(
    catalogue: Catalogue,
    result: Result,
    request: CampaignRequest,
    index: int,
    *,
    progress: Progress | None = None,
) -> MockOutcome:
    """Mock `index` of a campaign, whose truth is one posterior draw; 0 is the real catalogue."""
    sample, rng = (
        build_sample(catalogue, result.request),
        np.random.default_rng([request.seed, index]),
    )
    draw = rng.integers(result.sampler.draws)
    truth = {name: result.draws[name].ravel()[[draw]] for name in result.parameters}
    changes = {"seed": int(rng.integers(2**32)), "sampling": Sampling(draws=4000)}
    own = sample.request.model_copy(update=changes)
    requests = [own]
    if request.against:
        requests.append(own.model_copy(update={"model": request.against}))
    # Priors that scale with the sample stay those of the real one.
    specs = [specify(each, sample.objects, sample.selector) for each in requests]
    objects = sample.objects
    selector = sample.selector if specs[0].has("mu") else Selector.none(objects.n)
    with one_thread():
        if index:
            theta = with_tails(specs[0].theta(truth), own.options)
            (objects,) = replicate(objects, selector, theta, rng)
        fits = [
            Inference(objects, selector, *pair, progress)
            for pair in zip(specs, requests, strict=True)
        ]
        preference = {}
        if request.against:
            simple, richer = (fit.criteria(("waic", "ln_evidence"))[0] for fit in fits)
            preference["ln_evidence"] = richer["ln_evidence"].value - simple["ln_evidence"].value
            preference["waic"] = simple["waic"].value - richer["waic"].value
    recoveries = {
        name: Recovery(
            truth=truth[name][0],
            median=np.median(draws),
            sd=draws.std(),
            rank=np.mean(draws < truth[name][0]),
        )
        for name, draws in fits[0].posterior.draws.items()
    }
    return MockOutcome(
        index=index,
        converged=all(fit.posterior.converged for fit in fits),
        parameters=recoveries if index else {},
        preference=preference,
    )


def run_campaign(
    catalogue: Catalogue,
    result: Result,
    request: CampaignRequest | dict[str, Any] | None = None,
    *,
    progress: Progress | None = None,
    **fields: Any,
) -> Campaign:
    """Could this be chance? `fields` are those of `CampaignRequest`, and override `request`."""
    request = CampaignRequest.parse(request, **fields)
    check_campaign(result, request)
    outcomes = []
    for index in range(request.mocks + 1):
        if progress:
            progress(index / (request.mocks + 1), f"mock {index} of {request.mocks}")
        outcomes.append(run_mock(catalogue, result, request, index))
    return summarise_campaign(result, request, outcomes)
