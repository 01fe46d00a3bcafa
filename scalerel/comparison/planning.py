"""The fits that a request asks for, each checked before anything is queued."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from scalerel.catalogue import Catalogue, resolve_columns
from scalerel.errors import InputError
from scalerel.model.specification import specify, unusable_options, usable_priors
from scalerel.request import (
    MODELS,
    Analysis,
    ComparisonRequest,
    Filter,
    FitRequest,
    Options,
    Split,
    Subsample,
)
from scalerel.sample.build import Sample, build_sample

PAPER_SPLIT = Split(at=[2, 3], models=["0u", "0", "1u", "1", "2", "4"])
MOST_PARTS = 8


def check(catalogue: Catalogue, request: FitRequest | dict[str, Any]) -> FitRequest:
    """Raise `InputError` if the fit cannot be made; otherwise the request with its columns."""
    sample = build_sample(catalogue, FitRequest.parse(request))
    specify(sample.request, sample.objects, sample.selector)
    return sample.request


def plan(catalogue: Catalogue, request: ComparisonRequest | dict[str, Any]) -> list[FitRequest]:
    """The fits to the whole sample, then those to each part of it."""
    request = ComparisonRequest.parse(request)
    if request.paper and request.relation != "L-T":
        raise InputError("The paper's analysis is of the L–T relation. Remove paper or relation.")
    models = list(dict.fromkeys(MODELS if request.paper else request.models))
    split = request.split or (PAPER_SPLIT if request.paper else None)
    part_models = list(dict.fromkeys(split.models or models)) if split else []
    _refuse_unused(request, models + part_models)
    shared = {name: getattr(request, name) for name in Analysis.model_fields}
    shared["columns"] = resolve_columns(catalogue, request)
    whole = build_sample(catalogue, FitRequest(**shared))
    fits = [_for_model(whole, model) for model in models]
    missing: list[Subsample] = []
    for part in _parts(catalogue, whole, split) if split else ():
        assert part.subsample is not None
        try:
            sample = build_sample(catalogue, part)
            fits += [_for_model(sample, model) for model in part_models]
        except InputError as error:
            # The paper's splits are not the user's choice, and a sample may have no cool groups.
            if request.split:
                raise InputError(f"Sub-sample {part.subsample.label}: {error.message}") from None
            missing.append(part.subsample)
    return [_told_of(missing, fit) for fit in fits]


def _told_of(missing: list[Subsample], fit: FitRequest) -> FitRequest:
    if not (own := fit.subsample):
        return fit
    labels = [part.label for part in missing if part.split == own.split]
    return fit.model_copy(update={"subsample": own.model_copy(update={"missing": labels})})


def _refuse_unused(request: ComparisonRequest, models: list[Any]) -> None:
    """An option or a prior applies to the models that have its part, but one of them must."""
    options = set.intersection(*(set(unusable_options(request.options, m)) for m in models))
    priors = set(request.priors).difference(*(usable_priors(request, m) for m in models))
    for name in [f"options.{name}" for name in options] + [f"priors.{name}" for name in priors]:
        raise InputError(
            f"{name} applies to none of the models {', '.join(dict.fromkeys(models))}."
        )


def _for_model(sample: Sample, model: str) -> FitRequest:
    given = sample.request
    defaults = {name: getattr(Options(), name) for name in unusable_options(given.options, model)}
    request = given.model_copy(
        update={"model": model, "options": given.options.model_copy(update=defaults)}
    )
    request = request.model_copy(update={"priors": usable_priors(request, model)})
    specify(request, sample.objects, sample.selector)
    return request


def _parts(catalogue: Catalogue, whole: Sample, split: Split) -> Iterator[FitRequest]:
    request, x = whole.request, whole.quoted.x.info

    def part(name: str, label: str, **changes: Any) -> FitRequest:
        subsample = Subsample(split=name[:200], label=label[:200])
        return request.model_copy(update={"subsample": subsample, **changes})

    def filtered(column: str, op: Any, value: Any) -> list[Filter]:
        return [*request.filters, Filter(column=column, op=op, value=value)]

    if not (split.column or split.at):
        raise InputError("split needs values in `at`, a `column`, or both.")
    for value in dict.fromkeys(split.at):
        name = split.column or x.label
        place = f"{value:g}" + ("" if split.column or x.log else f" {x.unit}".rstrip())
        for op, sign, end, tighter in (("<", "<", "x_max", min), (">=", "≥", "x_min", max)):
            if split.column:
                changes: dict[str, Any] = {"filters": filtered(split.column, op, value)}
            else:
                already = getattr(request.selection, end)
                cut = value if already is None else tighter(value, already)
                changes = {"selection": request.selection.model_copy(update={end: cut})}
            yield part(f"{name} at {place}", f"{name} {sign} {place}", **changes)
    if split.column and not split.at:
        texts = catalogue.texts(split.column)[whole.quoted.row - 1]
        kinds = np.unique(texts[texts != ""].astype(str)).tolist()
        if not 2 <= len(kinds) <= MOST_PARTS:
            raise InputError(
                f"Column {split.column!r} has {len(kinds)} different values among the fitted rows, "
                f"and a split takes 2 to {MOST_PARTS}. For a number, say where to split in `at`.",
                column=split.column,
            )
        for kind in kinds:
            label = f"{split.column} = {kind}"
            yield part(split.column, label, filters=filtered(split.column, "==", kind))
