"""The FastAPI application."""

import asyncio
from importlib.metadata import version

from fastapi import APIRouter, Depends, FastAPI
from fastapi.security import HTTPBearer

from scalerel.app.api import about, batches, catalogues, fits
from scalerel.app.api.access import Gate, Keys
from scalerel.app.api.pages import add_pages
from scalerel.app.api.refusals import LARGEST_REQUEST, ExplainTooLarge, add_handlers
from scalerel.app.services.service import Service
from scalerel.app.services.views import Refusal

_HEAVY_AT_ONCE = 4


def create_app(service: Service, keys: Keys) -> FastAPI:
    app = FastAPI(
        title="scalerel",
        summary="Hierarchical Bayesian fits of galaxy-cluster scaling relations",
        version=version("scalerel"),
        docs_url=None,
        redoc_url=None,
        separate_input_output_schemas=False,
        # Traces would record the log-in link.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.service = service
    app.state.heavy_work = asyncio.Semaphore(_HEAVY_AT_ONCE)
    api = APIRouter(
        prefix="/api",
        max_body_size=LARGEST_REQUEST,
        # This only describes the header: the Gate is what checks it.
        dependencies=[Depends(HTTPBearer(auto_error=False))],
        responses={"4XX": {"model": Refusal, "description": "A refusal, with its cure"}},
    )
    for router in (
        catalogues.router,
        fits.router,
        batches.comparisons,
        batches.campaigns,
        catalogues.tables,
        about.router,
    ):
        api.include_router(router)
    app.include_router(api)
    add_pages(app)
    add_handlers(app)
    app.add_middleware(ExplainTooLarge)
    app.add_middleware(Gate, keys=keys)
    return app
