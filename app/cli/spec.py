"""Builds the request of `scalerel fit` from its spec and its flags."""

import json
import re
import sys
from argparse import Namespace
from pathlib import Path
from typing import Any

from scalerel.app.cli.output import is_mapping_question, say
from scalerel.catalogue import Catalogue, read_band_table, read_completeness, resolve_columns
from scalerel.errors import InputError
from scalerel.request import ComparisonRequest, FitRequest

Request = FitRequest | ComparisonRequest
_RULE = re.compile(r"\s*(.+?)\s*(==|!=|<=|>=|<|>|=)\s*(.+?)\s*")


def _read(source: str | None) -> dict[str, Any]:
    if source is None:
        return {}
    content = sys.stdin.buffer.read() if source == "-" else Path(source).read_bytes()
    try:
        fields = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise InputError(f"The spec {source} is not JSON: {error}.") from None
    if not isinstance(fields, dict):
        raise InputError(f'The spec {source} must be a JSON object, such as {{"model": "3"}}.')
    return fields


def _typed(text: str) -> Any:
    """JSON if it is that, and otherwise text, which then needs no quotes."""
    try:
        return json.loads(text)
    except ValueError:
        return text


def _put(fields: dict[str, Any], path: str, value: Any) -> None:
    *parents, name = path.split(".")
    for parent in parents:
        if fields.get(parent) is None:
            fields[parent] = {}
        fields = fields[parent]
        if not isinstance(fields, dict):
            raise InputError(f"{path} cannot be set, because {parent} has no fields.")
    fields[name] = value


def _filter(rule: str) -> dict[str, Any]:
    if not (match := _RULE.fullmatch(rule)):
        raise InputError(f'--filter {rule} is no rule. Write for example --filter "richness>20".')
    column, op, text = match.groups()
    try:
        value: float | str = float(text)
    except ValueError:
        value = text
    return {"column": column, "op": "==" if op == "=" else op, "value": value}


def _band(options: Namespace) -> Any:
    given = [options.flux_band, options.band_column, options.band_table]
    if sum(map(bool, given)) > 1:
        raise InputError("Give only one of --flux-band, --band-column and --band-table.")
    if options.band_column:
        return dict(zip(("column", "unit"), options.band_column, strict=True))
    return read_band_table(options.band_table) if options.band_table else options.flux_band


def _completeness(options: Namespace) -> Any:
    if bool(options.completeness) != bool(options.completeness_of):
        raise InputError(
            "--completeness FILE goes with --completeness-of true or measured: the values that "
            "the table is in. Surveys mostly publish it in true ones."
        )
    return options.completeness and read_completeness(options.completeness, options.completeness_of)


def _fields(options: Namespace) -> dict[str, Any]:
    fields = _read(options.spec)
    if options.models is not None:
        fields.pop("model", None)
    flags = {
        "models": options.models,
        "paper": options.paper or None,
        "split.at": options.split_at,
        "split.column": options.split_by,
        "conversion": options.conversion,
        "seed": options.seed,
        "selection.x_min": options.x_min,
        "selection.x_max": options.x_max,
        "selection.error_cut.fraction": options.error_cut,
        "selection.flux_limit.value": options.flux_limit,
        "selection.flux_limit.width": options.flux_width,
        "selection.flux_limit.band": _band(options),
        "selection.table": _completeness(options),
    }
    for path, value in flags.items():
        if value is not None:
            _put(fields, path, value)
    if options.flux_limit is not None and "band" not in fields["selection"]["flux_limit"]:
        raise InputError(
            "Say which band the flux limit is in: --flux-band same if it is the luminosity's own, "
            "or else --band-column or --band-table."
        )
    if options.filter and isinstance(filters := fields.setdefault("filters", []), list):
        filters += map(_filter, options.filter)
    return fields


def _parse(fields: dict[str, Any]) -> Request:
    if "model" in fields and "models" in fields:
        raise InputError('The spec has both "model" and "models". Keep one of them.')
    if not fields.keys() & {"models", "split", "paper"}:
        return FitRequest.parse(fields)
    shared = {name: value for name, value in fields.items() if name != "model"}
    request = ComparisonRequest.parse({"models": [fields.get("model", "0")]} | shared)
    if request.paper or request.split or len(set(request.models)) > 1:
        return request
    shared = {name: value for name, value in shared.items() if name in FitRequest.model_fields}
    return FitRequest.parse(shared, model=request.models[0])


def _answer(catalogue: Catalogue, request: Request, options: Namespace) -> dict[str, Any]:
    """The mapping, with the questions about it answered as the flags say."""
    answers = list(options.choose)
    while True:
        try:
            resolved = resolve_columns(catalogue, request)
            break
        except InputError as question:
            choices = question.choices if is_mapping_question(question) else None
            if answers and choices:
                if not 1 <= (number := answers.pop(0)) <= len(choices):
                    question.message = f"There is no choice {number}. {question.message}"
                    raise
                columns = choices[number - 1]["columns"]
                say(f"Chosen: {choices[number - 1]['label']}")
            elif options.accept and question.request:
                columns = question.request["columns"]
                say(f"{question.message}\nAccepted: {json.dumps(columns)}")
            else:
                raise
            request = request.parse(request, columns=columns)
    if answers:
        raise InputError(f"No question is left for --choose {answers[0]}. Remove it.")
    return resolved.model_dump(exclude_defaults=True)


def build_request(catalogue: Catalogue, options: Namespace) -> Request:
    fields = _fields(options)
    changes = [(path, _typed(text)) for path, text in options.set]
    # These change the proposed mapping, unless the user has begun another by naming a value.
    later = [change for change in changes if change[0].startswith("columns.")]
    if fields.get("columns") or any(path.endswith((".x", ".y", ".value")) for path, _ in later):
        later = []
    for path, value in changes:
        if (path, value) not in later:
            _put(fields, path, value)
    fields["columns"] = _answer(catalogue, _parse(fields), options)
    for path, value in later:
        _put(fields, path, value)
    return _parse(fields)
