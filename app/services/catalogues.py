"""Uploading, mapping and previewing catalogues."""

import io
import json
import re
from typing import TypeVar

from sqlalchemy import Row

import scalerel
from scalerel import exports, figures
from scalerel.app.services.forms import ExampleForm
from scalerel.app.services.views import CatalogueEntry, CatalogueView, PreviewView, Relation
from scalerel.app.storage.catalogues import CatalogueStore, Upload
from scalerel.app.storage.listing import Listing
from scalerel.app.storage.loader import Loader, parse, remember
from scalerel.catalogue import Preview, inspect, preview, resolve_columns
from scalerel.request import Analysis, Columns

AnyAnalysis = TypeVar("AnyAnalysis", bound=Analysis)


def plain_filename(given: str | None) -> str:
    """The last part of a client's path, with nothing unprintable."""
    name = re.split(r"[/\\]", given or "")[-1]
    return "".join(filter(str.isprintable, name)).strip()[-200:] or "catalogue"


class Catalogues:
    def __init__(self, store: CatalogueStore, loader: Loader) -> None:
        self._store = store
        self._loader = loader
        self._inspection = remember(lambda key: (inspect(loader.catalogue(key)), 0), 64)

    def add(self, upload: Upload) -> CatalogueView:
        catalogue = parse(upload)
        identifier = self._store.add(upload, rows=catalogue.rows, simulated=catalogue.simulated)
        self._loader.keep(identifier, catalogue)
        return self.get(identifier)

    def add_example(self, form: ExampleForm) -> CatalogueView:
        table = scalerel.simulate(
            form.n, seed=form.seed, model=form.model, parameters=form.parameters
        )
        text = io.StringIO()
        table.write(text, format="ascii.ecsv")
        filename = f"simulated-model-{form.model}-seed-{form.seed}.ecsv"
        return self.add(Upload(filename, text.getvalue().encode()))

    def add_other_table(self, identifier: str, table: int | str) -> CatalogueView:
        return self.add(self._store.upload(identifier)._replace(table=table))

    def stored(self, identifier: str) -> Row:
        return self._store.get(identifier)

    def get(self, identifier: str) -> CatalogueView:
        row = self._store.get(identifier)
        mapping = {"remembered": False, "relation": "L-T"}
        if row.mappings:
            relation, columns = list(row.mappings.items())[-1]
            mapping = {
                "remembered": True,
                "relation": relation,
                "columns": columns,
                "questions": [],
            }
        inspection = dict(self._inspection(identifier))
        return CatalogueView.model_validate(
            row._asdict() | inspection | mapping | {"name": row.name}
        )

    def find(self, listing: Listing) -> list[CatalogueEntry]:
        return [CatalogueEntry(**row._asdict()) for row in self._store.find(listing)]

    def original(self, identifier: str) -> Upload:
        return self._store.upload(identifier)

    def rename(self, identifier: str, name: str) -> None:
        self._store.change(identifier, name=name)

    def delete(self, identifier: str, *, cascade: bool) -> None:
        self._store.delete(identifier, cascade=cascade)

    def confirm(self, identifier: str, columns: Columns, relation: Relation) -> CatalogueView:
        self._store.get(identifier)
        request = Analysis(relation=relation, columns=columns)
        resolved = resolve_columns(self._loader.catalogue(identifier), request)
        self.remember_mapping(identifier, relation, resolved)
        return self.get(identifier)

    def remember_mapping(self, identifier: str, relation: str, columns: Columns | None) -> None:
        if columns is None:
            return
        before = self._store.get(identifier).mappings
        after = {name: mapping for name, mapping in before.items() if name != relation}
        after[relation] = columns.model_dump(mode="json", exclude_defaults=True)
        if list(after.items()) != list(before.items()):
            self._store.change(identifier, mappings=after)

    def with_mapping(self, identifier: str, request: AnyAnalysis) -> AnyAnalysis:
        """Give a request that names no columns those remembered for its relation."""
        remembered = self._store.get(identifier).mappings.get(request.relation)
        if request.columns is not None or remembered is None:
            return request
        return request.model_copy(update={"columns": Columns.parse(remembered)})

    def _sample(self, identifier: str, request: Analysis) -> tuple[Preview, Analysis]:
        request = self.with_mapping(identifier, request)
        catalogue = self._loader.catalogue(identifier)
        sample = preview(catalogue, request)
        return sample, request.model_copy(update={"columns": sample.columns})

    def preview(self, identifier: str, request: Analysis) -> PreviewView:
        sample, request = self._sample(identifier, request)
        figure = figures.preview_figure(sample, request)
        return PreviewView(**dict(sample), figure=json.loads(figure.to_json()))

    def excluded(self, identifier: str, request: Analysis) -> bytes:
        return exports.excluded_csv(self._sample(identifier, request)[0].excluded)
