"""The routes that several collections share. `name` is a collection's path and its service."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel
from starlette.concurrency import run_in_threadpool

from scalerel.app.api.dependencies import HEAVY, BaseUrl, Id, Services
from scalerel.app.api.downloads import FILE, download
from scalerel.app.problems import NotFoundError
from scalerel.app.services.forms import Naming
from scalerel.app.services.views import ExportEntry, Recipes
from scalerel.app.services.waiting import LONGEST_WAIT
from scalerel.app.services.work import export_links

Wait = Annotated[
    float,
    Query(
        ge=0,
        allow_inf_nan=False,
        description=f"Seconds to wait for it to finish. More than {LONGEST_WAIT} counts as that.",
    ),
]
Cascade = Annotated[bool, Query(description="Also stop and delete whatever depends on it.")]


def add_editing(router: APIRouter, name: str, view: type[BaseModel]) -> None:
    @router.patch("/{id}", response_model=view)
    def rename(id: Id, naming: Naming, services: Services) -> Any:
        getattr(services, name).rename(id, naming.name)
        return getattr(services, name).get(id)

    @router.delete("/{id}", status_code=204)
    def delete(id: Id, services: Services, cascade: Cascade = False) -> None:
        getattr(services, name).delete(id, cascade=cascade)


def add_watching(router: APIRouter, name: str, view: type[BaseModel]) -> None:
    @router.get("/{id}", response_model=view)
    async def get(id: Id, services: Services, wait: Wait = 0) -> Any:
        if wait:
            await services.waiting.until_finished(id, wait)
        return await run_in_threadpool(getattr(services, name).get, id)

    @router.post("/{id}/cancel", response_model=view)
    def cancel(id: Id, services: Services) -> Any:
        """Stop what is queued or running. What has finished stays."""
        return getattr(services, name).cancel(id)


def add_exporting(router: APIRouter, name: str) -> None:
    @router.get("/{id}/exports")
    def list_exports(id: Id, services: Services) -> list[ExportEntry]:
        exports = getattr(services, name).exports(id)
        return [
            ExportEntry(name=key, title=exports[key].title, filename=exports[key].filename, path=to)
            for key, to in export_links(name, id, exports).items()
        ]

    @router.get("/{id}/exports/{export}", dependencies=HEAVY, **FILE)
    def export(id: Id, export: Id, services: Services) -> Response:
        chosen = getattr(services, name).exports(id).get(export)
        if chosen is None:
            raise NotFoundError(f"There is no export {export!r}. See /api/{name}/{id}/exports.")
        return download(chosen.build(), chosen.filename, chosen.media_type)

    @router.get("/{id}/recipes")
    def recipes(id: Id, services: Services, base_url: BaseUrl) -> Recipes:
        """The curl command, the command line and the Python that repeat it."""
        return getattr(services, name).recipes(id, base_url)
