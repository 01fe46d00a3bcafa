"""Answers that are files or ready-made JSON."""

from typing import Any
from urllib.parse import quote

from fastapi import Response
from fastapi.responses import JSONResponse

FILE: dict[str, Any] = {
    "response_class": Response,
    "responses": {200: {"content": {"*/*": {}}, "description": "The file"}},
}


class PlotlyJSON(JSONResponse):
    def render(self, content: str) -> bytes:
        return content.encode()


def download(content: bytes, filename: str, media_type: str) -> Response:
    encoded = quote(filename, safe="")
    disposition = f"attachment; filename=\"{encoded}\"; filename*=UTF-8''{encoded}"
    return Response(content, media_type=media_type, headers={"content-disposition": disposition})
