"""Comparisons: of new fits, queued together, or of fits that have finished."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Row

import scalerel
from scalerel import exports, figures
from scalerel.app.problems import ConflictError
from scalerel.app.services.fits import fit_job, fit_view
from scalerel.app.services.forms import FinishedFitsForm, NewComparisonForm, request_fields
from scalerel.app.services.views import BatchEntry, ComparisonView, Recipes
from scalerel.app.services.work import Backend, Work, batch_state, export_links
from scalerel.app.storage.listing import JobListing
from scalerel.app.storage.loader import remember
from scalerel.comparison.records import Comparison
from scalerel.errors import InputError
from scalerel.request import ComparisonRequest, FitRequest
from scalerel.vocabulary import PRESETS

_NOTHING_YET: dict[str, Any] = {
    "table": [],
    "verdict": "",
    "breaks": [],
    "subsamples": [],
    "differences": [],
}


def _default_name(models: Sequence[str], *, split: bool = False) -> str:
    distinct = list(dict.fromkeys(models))
    noun = "Model" if len(distinct) == 1 else "Models"
    return f"{noun} {', '.join(distinct)}" + ", with sub-samples" * split


def _longest_first(plan: Sequence[FitRequest]) -> list[int]:
    """Short fits go last, so that the workers finish together."""

    def effort(position: int) -> tuple[int, ...]:
        preset, whole = PRESETS[plan[position].model], plan[position].subsample is None
        return whole, preset.has_break, not preset.flat, preset.gamma + preset.gamma_sigma

    return sorted(range(len(plan)), key=effort, reverse=True)


def _completed(fits: Sequence[Row]) -> tuple[str, ...]:
    return tuple(fit.id for fit in fits if fit.status == "completed")


class Comparisons(Work):
    def __init__(self, backend: Backend) -> None:
        super().__init__(backend)
        self._summary = remember(self._summarise, 64)

    def submit(self, form: NewComparisonForm | FinishedFitsForm) -> ComparisonView:
        return self.get(self._join(form) if isinstance(form, FinishedFitsForm) else self._add(form))

    def _add(self, form: NewComparisonForm) -> str:
        backend, catalogue_id = self._backend, form.catalogue_id
        request = ComparisonRequest(**request_fields(form))
        request = backend.catalogues.with_mapping(catalogue_id, request)
        plan = scalerel.plan(backend.loader.catalogue(catalogue_id), request)
        columns = plan[0].columns
        if form.columns is not None:
            backend.catalogues.remember_mapping(catalogue_id, form.relation, columns)
        stored = request.model_copy(update={"columns": columns}).model_dump(mode="json")
        members, order = [fit_job(fit) for fit in plan], _longest_first(plan)
        name = _default_name([fit.model for fit in plan], split=request.split is not None)
        name = form.name or ("The paper's analysis" if request.paper else name)
        return backend.enqueue(
            len(members),
            lambda: self._jobs.add_batch(
                "comparison", name, catalogue_id, stored, members=members, order=order
            ),
        )

    def _join(self, form: FinishedFitsForm) -> str:
        if len(set(form.fit_ids)) < len(form.fit_ids):
            raise InputError("fit_ids names a fit twice. Give each fit once.")
        models = [self._backend.result(fit_id).model for fit_id in form.fit_ids]
        self._summary(tuple(form.fit_ids))
        name = form.name or _default_name(models)
        catalogue_id = self._jobs.fit(form.fit_ids[0]).catalogue_id
        return self._jobs.add_batch("comparison", name, catalogue_id, None, sources=form.fit_ids)

    def _summarise(self, fit_ids: tuple[str, ...]) -> tuple[tuple[Comparison, list[str]], int]:
        """The comparison without its fits, which the loader keeps, and its exports' names."""
        comparison = scalerel.compare([self._backend.loader.result(key) for key in fit_ids])
        names = list(exports.comparison_exports(comparison))
        return (comparison.model_copy(update={"fits": []}), names), 0

    def stored(self, identifier: str) -> Row:
        return self._jobs.batch("comparison", identifier)

    def _fits(self, identifier: str) -> Sequence[Row]:
        return self._jobs.members(identifier) or self._jobs.sources([identifier])[identifier]

    def get(self, identifier: str) -> ComparisonView:
        batch, fits = self.stored(identifier), self._fits(identifier)
        summary, links = _NOTHING_YET, {}
        if completed := _completed(fits):
            comparison, names = self._summary(completed)
            summary = comparison.model_dump(exclude={"fits"})
            links = export_links("comparisons", identifier, names)
            positions = {fit.id: position for position, fit in enumerate(fits)}
            for row in summary["table"] + summary["subsamples"]:
                row["fit"] = positions[completed[row["fit"]]]
        views = [fit_view(fit, self._backend.loader) for fit in fits]
        state = batch_state(fits)
        return ComparisonView(**batch._asdict(), **state, **summary, fits=views, links=links)

    def find(self, listing: JobListing) -> list[BatchEntry]:
        rows = self._jobs.find_batches("comparison", listing)
        identifiers = [row.id for row in rows]
        own, borrowed = self._jobs.tallies(identifiers), self._jobs.sources(identifiers)
        return [
            BatchEntry(**row._asdict(), **batch_state(own[row.id] or borrowed[row.id]))
            for row in rows
        ]

    def _comparison(self, identifier: str) -> Comparison:
        completed = _completed(self._fits(self.stored(identifier).id))
        if not completed:
            raise ConflictError("None of this comparison's fits has a result.")
        results = [self._backend.loader.result(fit_id) for fit_id in completed]
        return self._summary(completed)[0].model_copy(update={"fits": results})

    def figure(self, identifier: str, name: str, *, journal: bool) -> str:
        return figures.comparison_figure(
            name, self._comparison(identifier), journal=journal
        ).to_json()

    def exports(self, identifier: str) -> dict[str, exports.Export]:
        return exports.comparison_exports(self._comparison(identifier))

    def recipes(self, identifier: str, base_url: str) -> Recipes:
        row = self.stored(identifier)
        if row.request is None:
            raise ConflictError("These fits were run one by one, so each has its own recipe.")
        request = ComparisonRequest.parse(row.request)
        return self._backend.recipes(request, row.catalogue_id, base_url)
