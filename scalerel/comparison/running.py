"""Makes a comparison, from a catalogue or from finished fits."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from scalerel.comparison.ranking import break_evidence, rank, refuse_incomparable
from scalerel.comparison.records import Comparison
from scalerel.comparison.subsamples import differences, subsample_rows
from scalerel.comparison.verdict import verdict
from scalerel.errors import InputError
from scalerel.request import ComparisonRequest
from scalerel.result import Result

if TYPE_CHECKING:
    from scalerel.catalogue import Catalogue


def compare(
    source: "Catalogue | Sequence[Result]",
    request: ComparisonRequest | dict[str, Any] | None = None,
    *,
    progress: Callable[[float, str], None] | None = None,
    **fields: Any,
) -> Comparison:
    """Fit several models to a catalogue and compare them, or compare finished fits.

    `fields` are those of `ComparisonRequest`, and override `request`.
    """
    if isinstance(source, Sequence):
        if request or fields:
            raise InputError("Finished fits are compared as they are, and take no request.")
        return _summarise(list(source))
    from scalerel.comparison.planning import plan
    from scalerel.fitting import fit

    fits, planned = [], plan(source, ComparisonRequest.parse(request, **fields))
    for done, each in enumerate(planned):

        def report(fraction: float, stage: str, done: int = done, model: str = each.model) -> None:
            if progress:
                progress((done + fraction) / len(planned), f"model {model}: {stage}")

        fits.append(fit(source, each, progress=report))
    return _summarise(fits)


def _summarise(fits: list[Result]) -> Comparison:
    whole = {index: fit for index, fit in enumerate(fits) if fit.request.subsample is None}
    if not whole and len({fit.sample_hash for fit in fits}) == 1:
        whole = dict(enumerate(fits))
    refuse_incomparable(list(whole.values()))
    table, breaks, parts = rank(whole), break_evidence(list(whole.values())), subsample_rows(fits)
    return Comparison(
        fits=fits,
        table=table,
        verdict=verdict(table, fits, breaks),
        breaks=breaks,
        subsamples=parts,
        differences=differences(parts, fits),
    )
