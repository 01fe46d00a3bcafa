"""Single fits."""

from sqlalchemy import Row

import scalerel
from scalerel import exports, figures
from scalerel.app.services.forms import FigureOptions, FitForm, request_fields
from scalerel.app.services.views import FitEntry, FitView, Recipes
from scalerel.app.services.work import Work, export_links
from scalerel.app.storage.jobs import NewJob
from scalerel.app.storage.listing import FitListing
from scalerel.app.storage.loader import Loader
from scalerel.request import FitRequest
from scalerel.result import Result


def fit_job(request: FitRequest, name: str | None = None) -> NewJob:
    subsample = request.subsample.label if request.subsample else None
    name = name or ", ".join(filter(None, [f"Model {request.model}", subsample]))
    return NewJob("fit", name, request.model, request.model_dump(mode="json"), subsample)


def fit_view(row: Row, loader: Loader) -> FitView:
    result = loader.result(row.id) if row.status == "completed" else None
    links = export_links("fits", row.id, exports.fit_exports(result) if result else ())
    return FitView(**row._asdict(), comparison_id=row.batch_id, result=result, links=links)


class Fits(Work):
    def submit(self, form: FitForm) -> FitView:
        backend, catalogue_id = self._backend, form.catalogue_id
        request = backend.catalogues.with_mapping(catalogue_id, FitRequest(**request_fields(form)))
        checked = scalerel.check(backend.loader.catalogue(catalogue_id), request)
        if form.columns is not None:
            backend.catalogues.remember_mapping(catalogue_id, form.relation, checked.columns)
        job = fit_job(checked, form.name)
        return self.get(backend.enqueue(1, lambda: self._jobs.add_fit(catalogue_id, job)))

    def stored(self, identifier: str) -> Row:
        return self._jobs.fit(identifier)

    def get(self, identifier: str) -> FitView:
        return fit_view(self.stored(identifier), self._backend.loader)

    def find(self, listing: FitListing) -> list[FitEntry]:
        rows = self._jobs.find_fits(listing)
        return [FitEntry(**row._asdict(), comparison_id=row.batch_id) for row in rows]

    def result(self, identifier: str) -> Result:
        return self._backend.result(identifier)

    def figure(self, identifier: str, name: str, options: FigureOptions) -> str:
        others = [self.result(other) for other in options.others.replace(",", " ").split()]
        switches = options.model_dump(exclude={"others"})
        return figures.figure(name, self.result(identifier), others=others, **switches).to_json()

    def exports(self, identifier: str) -> dict[str, exports.Export]:
        return exports.fit_exports(self.result(identifier))

    def recipes(self, identifier: str, base_url: str) -> Recipes:
        row = self.stored(identifier)
        return self._backend.recipes(FitRequest.parse(row.request), row.catalogue_id, base_url)
