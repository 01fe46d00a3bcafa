"""The curl command, the command line and the Python that repeat an analysis."""

import json
import pprint
import shlex
from typing import Any

from scalerel.request import ComparisonRequest, FitRequest


def request_fields(request: FitRequest | ComparisonRequest) -> dict[str, Any]:
    """The request without its defaults, except that it always names its models."""
    models = request.model_dump(mode="json", include={"model", "models"})
    return models | request.model_dump(mode="json", exclude_defaults=True)


def _piped(command: str, fields: dict[str, Any]) -> str:
    # The shell expands nothing in a quoted here-document, and JSON has no line that could end it.
    return f"{command} <<'END'\n{json.dumps(fields, indent=2)}\nEND\n"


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
    literal = pprint.pformat(fields, width=86, sort_dicts=False).replace("\n", "\n" + " " * 10)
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
