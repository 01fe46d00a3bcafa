"""/api/catalogues, and /api/tables for the small tables that go inside a request."""

from typing import Annotated, Literal

from fastapi import APIRouter, Form, Query, Response, UploadFile

from scalerel.app.api.collections import add_editing
from scalerel.app.api.dependencies import HEAVY, Id, Services
from scalerel.app.api.downloads import FILE, download
from scalerel.app.api.refusals import LARGEST_UPLOAD
from scalerel.app.services.catalogues import plain_filename
from scalerel.app.services.forms import ExampleForm, TableChoice
from scalerel.app.services.views import CatalogueEntry, CatalogueView, PreviewView, Relation
from scalerel.app.storage.catalogues import Upload
from scalerel.app.storage.listing import Listing
from scalerel.catalogue import read_band_table, read_completeness, read_new_objects
from scalerel.request import Analysis, BandTable, Columns, Completeness, NewObject
from scalerel.request.base import Text
from scalerel.request.selection import Values

router = APIRouter(prefix="/catalogues", tags=["catalogues"])
tables = APIRouter(prefix="/tables", tags=["tables"], dependencies=HEAVY)


@router.post("", status_code=201, dependencies=HEAVY, max_body_size=LARGEST_UPLOAD)
def upload(
    services: Services,
    file: UploadFile,
    readme: UploadFile | None = None,
    table: Annotated[Text | None, Form(description="A table's name or number.")] = None,
) -> CatalogueView:
    """Store a file, and propose what its columns hold. A CDS table needs its `readme`."""
    description = readme.file.read() if readme else None
    choice = int(table) if table and table.isdecimal() else table
    name = plain_filename(file.filename)
    return services.catalogues.add(Upload(name, file.file.read(), description or None, choice))


@router.post("/example", status_code=201, dependencies=HEAVY)
def simulate(services: Services, form: ExampleForm | None = None) -> CatalogueView:
    """Store a simulated catalogue."""
    return services.catalogues.add_example(form or ExampleForm.parse())


@router.get("")
def find(services: Services, listing: Annotated[Listing, Query()]) -> list[CatalogueEntry]:
    return services.catalogues.find(listing)


@router.get("/{id}")
def get(id: Id, services: Services) -> CatalogueView:
    return services.catalogues.get(id)


add_editing(router, "catalogues", CatalogueView)


@router.get("/{id}/file", dependencies=HEAVY, **FILE)
def original_file(id: Id, services: Services) -> Response:
    original = services.catalogues.original(id)
    return download(original.content, original.filename, "application/octet-stream")


@router.post("/{id}/table", status_code=201, dependencies=HEAVY)
def other_table(id: Id, choice: TableChoice, services: Services) -> CatalogueView:
    """Make a new catalogue of another table in the same file."""
    return services.catalogues.add_other_table(id, choice.table)


@router.put("/{id}/columns")
def confirm_columns(
    id: Id, columns: Columns, services: Services, relation: Relation = "L-T"
) -> CatalogueView:
    """Remember a mapping, for the requests that give no `columns`."""
    return services.catalogues.confirm(id, columns, relation)


@router.post("/{id}/preview", dependencies=HEAVY)
def preview(id: Id, request: Analysis, services: Services) -> PreviewView:
    """The sample as it would be fitted."""
    return services.catalogues.preview(id, request)


@router.post("/{id}/excluded", dependencies=HEAVY, **FILE)
def excluded_rows(id: Id, request: Analysis, services: Services) -> Response:
    """The rows that would be left out, with their reasons, as CSV."""
    return download(services.catalogues.excluded(id, request), "excluded.csv", "text/csv")


@tables.post("/completeness")
def completeness_table(file: UploadFile, values: Annotated[Values, Form()]) -> Completeness:
    """A file as `selection.table`."""
    return read_completeness(file.file.read(), values)


@tables.post("/band")
def band_table(file: UploadFile) -> BandTable:
    """A file as `selection.flux_limit.band`."""
    return read_band_table(file.file.read())


@tables.post("/objects")
def new_objects(
    services: Services,
    file: UploadFile,
    fit_id: Annotated[Text, Form(description="The fit that is to predict, whose units apply.")],
    given: Annotated[Literal["x", "y"], Form()] = "x",
) -> list[NewObject]:
    """A file as a prediction's `objects`."""
    return read_new_objects(file.file.read(), given, services.fits.result(fit_id).request)
