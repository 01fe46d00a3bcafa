"""Every error as JSON with a `message`, and the limits on a request's size."""

import json
import logging
from collections.abc import Mapping
from typing import Any

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from pydantic_core import to_jsonable_python
from sqlalchemy.exc import IntegrityError
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from scalerel.app.logs import first_line
from scalerel.app.problems import ConflictError, NotFoundError, QueueFullError
from scalerel.app.services.forms import COMPARISON_KINDS
from scalerel.app.services.service import DATABASE_DOWN
from scalerel.app.storage.database import DISK_FULL, UNAVAILABLE, is_disk_full
from scalerel.catalogue.limits import MAX_BYTES
from scalerel.errors import InputError, TooLargeError, describe_invalid

log = logging.getLogger(__name__)
# A catalogue at the reader's limit, with its ReadMe and the form around them.
LARGEST_UPLOAD = MAX_BYTES + 2 * 2**20
LARGEST_REQUEST = 8 * 2**20
_TOO_LARGE = (
    f"This is too large. A catalogue may have {MAX_BYTES >> 20} MB, and any other request "
    f"{LARGEST_REQUEST >> 20} MB. Keep only the rows and columns that the fit needs."
)
_STATUS = {NotFoundError: 404, ConflictError: 409, TooLargeError: 413, QueueFullError: 429}


def refusal(
    status: int, message: str, headers: Mapping[str, str] | None = None, **details: Any
) -> Response:
    # json.dumps escapes the lone surrogates that a request may have put in the message.
    body = json.dumps({"message": message, **details}, default=to_jsonable_python)
    return Response(body, status, headers, media_type="application/json")


def _invalid(error: RequestValidationError) -> InputError:
    problems = []
    for problem in error.errors():
        if problem["type"] == "json_invalid":
            place = problem["loc"][-1]
            return InputError(f"The body is not JSON: {problem['ctx']['error']}, at {place}.")
        if isinstance(problem.get("input"), bytes):
            return InputError("Send the request as JSON, with `Content-Type: application/json`.")
        place = [part for part in problem["loc"] if part not in COMPARISON_KINDS]
        problems.append({**problem, "loc": place})
    return describe_invalid(problems)


async def _answer(request: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        error = _invalid(error)
    if isinstance(error, InputError):
        status = next((code for kind, code in _STATUS.items() if isinstance(error, kind)), 422)
        return refusal(status, **error.details())
    if is_disk_full(error):
        log.error("The disk is full")
        return refusal(507, DISK_FULL)
    if isinstance(error, HTTPException):
        message = _TOO_LARGE if error.status_code == 413 else error.detail
        return refusal(error.status_code, message, error.headers)
    if isinstance(error, IntegrityError):
        return refusal(409, "Another request changed this at the same moment. Try again.")
    if isinstance(error, UNAVAILABLE):
        log.warning("The database does not answer: %s", first_line(error))
        return refusal(503, DATABASE_DOWN, {"retry-after": "5"})
    return refusal(500, f"The server failed with {type(error).__name__}. Its log has the details.")


def add_handlers(app: FastAPI) -> None:
    expected = (InputError, RequestValidationError, HTTPException, IntegrityError, *UNAVAILABLE)
    for kind in (*expected, Exception):
        app.add_exception_handler(kind, _answer)


class ExplainTooLarge:
    """Starlette refuses a large body in plain text, past every handler, and names no limit."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        replaced = False

        async def explain(message: Message) -> None:
            nonlocal replaced
            if message["type"] == "http.response.start" and message["status"] == 413:
                replaced = "json" not in Headers(scope=message).get("content-type", "")
                if replaced:
                    await refusal(413, _TOO_LARGE)(scope, receive, send)
            if not replaced:
                await send(message)

        await self._app(scope, receive, explain)
