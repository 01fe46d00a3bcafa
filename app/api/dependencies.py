"""What routes ask for."""

from collections.abc import AsyncIterator
from typing import Annotated

from fastapi import Depends, Path, Query, Request

from scalerel.app.services.service import Service
from scalerel.request.base import Text


async def _service(request: Request) -> Service:
    return request.app.state.service


async def _take_turn(request: Request) -> AsyncIterator[None]:
    async with request.app.state.heavy_work:
        yield


async def _base_url(request: Request) -> str:
    return str(request.base_url).rstrip("/")


Services = Annotated[Service, Depends(_service)]
BaseUrl = Annotated[str, Depends(_base_url)]
Id = Annotated[Text, Path()]
Journal = Annotated[bool, Query(description="Lay the figure out for a journal's column.")]
# Only a few requests parse, plot or export at once, which leaves memory and threads for reads.
HEAVY = [Depends(_take_turn, scope="function")]
