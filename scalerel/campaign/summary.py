"""Checks a campaign before it starts, and sums up its mocks."""

from collections.abc import Sequence

import numpy as np
from scipy.special import stdtrit

from scalerel.campaign.records import Calibration, Campaign, Chance, MockOutcome
from scalerel.errors import InputError
from scalerel.request import CampaignRequest
from scalerel.result import Result
from scalerel.summaries.estimates import LEVELS
from scalerel.vocabulary import PARAMETERS, PRESETS


def richer_models(model: str) -> list[str]:
    """Those that contain `model` as a special case."""
    own = PRESETS[model]
    return [
        name
        for name, other in PRESETS.items()
        if name != model and other.flat == own.flat and all(map(bool.__ge__, other, own))
    ]


def check_campaign(result: Result, request: CampaignRequest) -> None:
    if not result.converged:
        raise InputError("This fit did not converge, so mocks drawn from it would mean nothing.")
    if request.against is None:
        return
    richer = richer_models(result.model)
    if request.against not in richer:
        raise InputError(
            f"Model {request.against} does not extend model {result.model}. "
            + (f"Choose {' or '.join(richer)}" if richer else "Start from a simpler fit")
            + ", or leave `against` out.",
            choices=list(richer),
        )
    preset = PRESETS[request.against]
    if (preset.gamma or preset.gamma_sigma) and np.ptp(result.curve["z"]) == 0:
        raise InputError(f"Model {request.against} needs objects at different redshifts.")


def summarise_campaign(
    result: Result, request: CampaignRequest, outcomes: Sequence[MockOutcome], failed: int = 0
) -> Campaign:
    real = next((each for each in outcomes if each.index == 0 and each.converged), None)
    mocks = sorted((each for each in outcomes if each.index > 0), key=lambda each: each.index)
    good = [each for each in mocks if each.converged]
    names = result.parameters if len(good) > 1 else ()
    parameters = {name: _calibration(good, name) for name in names}
    chance = {}
    for name, observed in real.preference.items() if real and good else ():
        values = [each.preference[name] for each in good]
        as_strong = sum(value >= observed for value in values)
        p_value = (as_strong + 1) / (len(values) + 1)
        chance[name] = Chance(observed=observed, as_strong=as_strong, p_value=p_value, mocks=values)
    return Campaign(
        model=result.model,
        against=request.against,
        mocks=request.mocks,
        converged=len(good),
        unconverged=len(mocks) - len(good),
        failed=failed,
        parameters=parameters,
        chance=chance,
        verdict=_verdict(request, parameters, chance, len(good), len(mocks) - len(good) + failed),
    )


def _calibration(mocks: list[MockOutcome], name: str) -> Calibration:
    found = [each.parameters[name] for each in mocks]
    errors = np.array([each.median - each.truth for each in found])
    ranks = np.array([each.rank for each in found])
    return Calibration(
        bias=errors.mean(),
        bias_se=errors.std(ddof=1) / np.sqrt(len(errors)),
        typical_sd=np.median([each.sd for each in found]),
        coverage68=np.mean((ranks >= LEVELS[1]) & (ranks <= LEVELS[3])),
        coverage95=np.mean((ranks >= LEVELS[0]) & (ranks <= LEVELS[4])),
    )


def _verdict(
    request: CampaignRequest,
    parameters: dict[str, Calibration],
    chance: dict[str, Chance],
    good: int,
    lost: int,
) -> str:
    sentences = []
    if found := chance.get("ln_evidence"):
        reading = (
            "chance is an unlikely explanation" if found.p_value < 0.05 else "it could be chance"
        )
        favours = found.observed > 0
        sentences.append(
            f"The catalogue {'favours' if favours else 'does not favour'} model {request.against} "
            f"(ln Bayes factor {found.observed:+.2f}), and {found.as_strong} of {good} mocks in "
            f"which that model is false give it as much support (p = {found.p_value:.2g})"
            + (f": {reading}." if favours else ".")
        )
    # Three standard errors, or more where few mocks leave the error itself uncertain.
    clear = stdtrit(max(good - 1, 1), 0.99865)
    biased = [
        PARAMETERS[name].symbol
        for name, each in parameters.items()
        if abs(each.bias) > max(clear * each.bias_se, 0.3 * each.typical_sd)
    ]
    if parameters:
        sentences.append(
            f"Over {good} mocks the median of {', '.join(biased)} is biased."
            if biased
            else f"Over {good} mocks no parameter shows a clear bias."
        )
    if lost:
        sentences.append(f"{lost} mocks failed or did not converge, and are not in these figures.")
    return " ".join(sentences) or "Too few mocks have finished to say anything."
