"""The table of criteria, with paired differences."""

from collections import Counter

import numpy as np

from scalerel.comparison.records import BreakEvidence, Ranked, Row
from scalerel.errors import InputError
from scalerel.result import Result

RANKING = ("waic", "loo", "ln_evidence", "wbic")
"""The first of these that every fit has gives the rank."""
_WITHOUT_BREAK = {"3": "0", "5": "1", "6": "2", "7": "4"}


def refuse_incomparable(results: list[Result]) -> None:
    for other in results[1:]:
        if other.sample_hash != (first := results[0]).sample_hash:
            mine, theirs = first.request, other.request
            selections = f"{first.selection}, against {other.selection}"
            same_rows = np.array_equal(first.objects["row"], other.objects["row"])
            differences = {
                "are fits to different catalogues": first.source.sha256 != other.source.sha256,
                "use different conversions of the errors": mine.conversion != theirs.conversion,
                f"have different selections ({selections})": mine.selection != theirs.selection,
                f"are fits to different rows ({first.n} and {other.n})": not same_rows,
                "differ in their columns, units, pivots or cosmology": True,
            }
            reason = next(text for text, applies in differences.items() if applies)
            raise InputError(
                f"Models {first.model} and {other.model} cannot be compared: they {reason}. "
                "Criteria only compare fits to the same rows, conversion and selection."
            )


def rank(fits: dict[int, Result]) -> list[Row]:
    """`fits` are by their index in the comparison."""
    labels, rows = _labels(fits), []
    for group in ("joint", "conditional"):
        members = {index: fit for index, fit in fits.items() if fit.group == group}
        ranked = {index: fit for index, fit in members.items() if fit.converged}
        names = [name for name in RANKING if all(name in fit.criteria for fit in ranked.values())]
        order = sorted(ranked, key=lambda index: _loss(ranked[index], names[0])) if names else []
        odds = _bayes_factors(ranked) if "ln_evidence" in names else {}
        for index in order + [index for index in members if index not in order]:
            fit = members[index]
            cells: dict = {name: value.model_dump() for name, value in fit.criteria.items()}
            for name in fit.criteria if index in ranked else ():
                cells[name] = _against_best(fit, list(ranked.values()), name)
            rows.append(
                Row(
                    fit=index,
                    model=fit.model,
                    label=labels[index],
                    description=fit.description,
                    group=group,
                    converged=fit.converged,
                    rank=order.index(index) + 1 if index in order else None,
                    bayes_factor=odds.get(index),
                    probability=odds[index] / sum(odds.values()) if index in odds else None,
                    **cells,
                )
            )
    return rows


def _loss(fit: Result, name: str) -> float:
    return fit.criteria[name].value * (-1 if name == "ln_evidence" else 1)


def _bayes_factors(fits: dict[int, Result]) -> dict[int, float]:
    values = {index: fit.criteria["ln_evidence"].value for index, fit in fits.items()}
    return {index: float(np.exp(value - max(values.values()))) for index, value in values.items()}


def _against_best(fit: Result, rivals: list[Result], name: str) -> Ranked:
    best = min(
        (each for each in rivals if name in each.criteria), key=lambda each: _loss(each, name)
    )
    own = fit.criteria[name]
    if name == "ln_evidence":
        error = 0.0 if fit is best else np.hypot(own.se, best.criteria[name].se)
    else:
        error = np.sqrt(fit.n * np.var(fit.objects[name] - best.objects[name], ddof=1))
    difference = own.value - best.criteria[name].value
    return Ranked(value=own.value, se=own.se, difference=difference, difference_se=error)


def _labels(fits: dict[int, Result]) -> dict[int, str]:
    repeats, seen, labels = Counter(fit.model for fit in fits.values()), Counter[str](), {}
    for index, fit in fits.items():
        seen[fit.model] += 1
        labels[index] = fit.model + (f" ({seen[fit.model]})" if repeats[fit.model] > 1 else "")
    return labels


def break_evidence(fits: list[Result]) -> list[BreakEvidence]:
    usable = [fit for fit in fits if fit.converged and "ln_evidence" in fit.criteria]
    found = []
    for bent in usable:
        for straight in usable:
            nested = straight.model == _WITHOUT_BREAK.get(bent.model) and (
                straight.priors.items() <= bent.priors.items()
                and straight.fixed.items() <= bent.fixed.items()
                and all("break" in name for name in bent.priors.keys() - straight.priors.keys())
                and bent.request.options.scatter == straight.request.options.scatter
            )
            if nested and bent.break_check is not None:
                with_break, without = (fit.criteria["ln_evidence"] for fit in (bent, straight))
                factor = with_break.value - without.value
                found.append(
                    BreakEvidence(
                        model=bent.model,
                        against=straight.model,
                        ln_bayes_factor=factor,
                        ln_bayes_factor_centred=factor + bent.break_check,
                        se=np.hypot(with_break.se, without.se),
                    )
                )
    return found
