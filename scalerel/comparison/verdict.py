"""One plain sentence on what the data support."""

import numpy as np

from scalerel.comparison.ranking import RANKING
from scalerel.comparison.records import BreakEvidence, Row
from scalerel.result import Result

# Kass and Raftery's "positive" and "strong" evidence: Bayes factors of 3 and 20.
_POSITIVE, _STRONG = float(np.log(3)), float(np.log(20))
_NEGLIGIBLE = 2.0
"""A predictive difference, in nats, below which its standard error is not to be trusted."""


def verdict(table: list[Row], fits: list[Result], breaks: list[BreakEvidence]) -> str:
    ranked = [row for row in table if row.rank is not None]
    groups = [[row for row in ranked if row.group == name] for name in ("joint", "conditional")]
    rows = next((group for group in groups if len(group) > 1), None)
    if rows is None:
        text = "There are not two converged fits of one kind, with criteria, to compare"
    else:
        text = _support(rows, fits) + _prior_sensitivity(breaks)
    if lagging := [row.label for row in table if not row.converged]:
        text += f"; {_models(lagging)} did not converge, and went unranked"
    return text + "."


def _models(labels: list[str]) -> str:
    *others, last = sorted(labels)
    return f"models {', '.join(others)} and {last}" if others else f"model {last}"


def _beaten(row: Row, rows: list[Row]) -> bool:
    """Clearly behind by the evidence, or in prediction."""
    evidence = row.ln_evidence
    by_evidence = evidence and (evidence.difference or 0) < -_STRONG
    name = next(name for name in RANKING if all(getattr(each, name) for each in rows))
    cell = getattr(row, name)
    by_prediction = name != "ln_evidence" and cell.difference > max(
        _NEGLIGIBLE, 2 * cell.difference_se
    )
    return bool(by_evidence or by_prediction)


def _support(rows: list[Row], fits: list[Result]) -> str:
    standing = [row for row in rows if not _beaten(row, rows)]
    beaten = [row.label for row in rows if row not in standing]
    if not standing:
        return (
            "The evidence and the predictive criteria favour different models, so neither should "
            "be quoted alone"
        )
    simplest = min(standing, key=lambda row: len(fits[row.fit].parameters))
    named = f"model {simplest.label} ({simplest.description[0].lower()}{simplest.description[1:]})"
    if len(standing) == 1:
        return f"The data clearly favour {named} over {_models(beaten)}"
    tied = _models([row.label for row in standing])
    against = f"disfavour {_models(beaten)}, but " if beaten else ""
    leader = max(standing, key=lambda row: row.bayes_factor or 0)
    lead = (leader.bayes_factor or 1) / (simplest.bayes_factor or 1)
    if np.log(lead) > _POSITIVE:
        return (
            f"The data {against}cannot clearly tell {tied} apart, though the evidence leans "
            f"{lead:.0f} to 1 towards model {leader.label} over the simplest, {named}"
        )
    return f"The data {against}cannot tell {tied} apart, so the simplest, {named}, is enough"


def _grade(ln_bayes_factor: float) -> int:
    size = abs(ln_bayes_factor)
    return int(np.sign(ln_bayes_factor)) * (int(size > _POSITIVE) + int(size > _STRONG))


def _prior_sensitivity(breaks: list[BreakEvidence]) -> str:
    for each in breaks:
        default, centred = each.ln_bayes_factor, each.ln_bayes_factor_centred
        differs = _grade(default) != _grade(centred) or default * centred < 0
        if differs and abs(default - centred) > 0.5:
            return (
                f"; the case for a break depends on its prior (ln Bayes factor {default:+.1f} for "
                f"model {each.model} over {each.against}, but {centred:+.1f} with β_break centred "
                "on β)"
            )
    return ""
