"""The curl command, the command line and the Python that repeat an analysis."""

import json
import shlex
from collections.abc import Callable
from typing import Any

from scalerel.request import ComparisonRequest, FitRequest

LINE_LENGTH = 88


def request_fields(request: FitRequest | ComparisonRequest) -> dict[str, Any]:
    """The request without its defaults, except that it always names its models."""
    models = request.model_dump(mode="json", include={"model", "models"})
    return models | request.model_dump(mode="json", exclude_defaults=True)


def _laid_out(value: Any, write: Callable[[Any], str], indent: str = "", taken: int = 0) -> str:
    """As `write` gives it, with a dictionary that is too long for its line broken by key."""
    flat = write(value)
    if not isinstance(value, dict) or taken + len(flat) < LINE_LENGTH:
        return flat
    inner = indent + "    "
    starts = {f"{inner}{write(key)}: ": item for key, item in value.items()}
    lines = (start + _laid_out(item, write, inner, len(start)) for start, item in starts.items())
    return "{\n" + ",\n".join(lines) + f"\n{indent}}}"


def _piped(command: str, fields: dict[str, Any]) -> str:
    # The shell expands nothing in a quoted here-document, and JSON has no line that could end it.
    return f"{command} <<'END'\n{_laid_out(fields, json.dumps)}\nEND\n"


def _path(filename: str) -> str:
    return shlex.quote("./" * filename.startswith("-") + filename)


def recipes(
    request: FitRequest | ComparisonRequest,
    *,
    filename: str,
    base_url: str,
    catalogue_id: str | int,
    table: int | str | None = None,
    readme: str | None = None,
) -> dict[str, str]:
    """`curl` needs the token in SCALEREL_TOKEN; the others need `filename` in the folder."""
    fields, single = request_fields(request), isinstance(request, FitRequest)
    url = f"{base_url.rstrip('/')}/api/{'fits' if single else 'comparisons'}"
    curl = (
        f"curl -sS {shlex.quote(url)} \\\n"
        '  -H "Authorization: Bearer $SCALEREL_TOKEN" \\\n'
        "  -H 'Content-Type: application/json' --data-binary @-"
    )
    reading = {"table": table, "readme": readme}
    reading = {name: value for name, value in reading.items() if value is not None}
    flags = "".join(f" --{name}={shlex.quote(str(value))}" for name, value in reading.items())
    keywords = "".join(f", {name}={value!r}" for name, value in reading.items())
    name, function = ("result", "fit") if single else ("comparison", "compare")
    literal = _laid_out(fields, repr, taken=len("request = "))
    python = (
        "import scalerel\n\n"
        f"catalogue = scalerel.read({filename!r}{keywords})\n"
        f"request = {literal}\n"
        f"{name} = scalerel.{function}(catalogue, request)\n"
        f'{name}.save("results")\n'
    )
    return {
        "curl": _piped(curl, {"catalogue_id": catalogue_id} | fields),
        "command": _piped(f"scalerel fit {_path(filename)}{flags} --out results --spec -", fields),
        "python": python,
    }
