"""Builds the request of `scalerel fit` from its spec and its flags."""

import json
import re
import sys
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from scalerel.app.cli.output import is_mapping_question, say
from scalerel.catalogue import Catalogue, read_band_table, read_completeness, resolve_columns
from scalerel.errors import InputError
from scalerel.request import Columns, ComparisonRequest, FitRequest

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


def _differences(mapping: dict[str, Any], usual: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    for name, value in mapping.items():
        if name in ("x", "y"):
            yield from ((f"{name}.{field}", new) for field, new in _differences(value, usual[name]))
        elif value != usual[name]:
            yield name, value


def _chosen(question: InputError, numbers: list[int]) -> dict[str, Any]:
    """The likeliest mapping with these answers, numbered as the refusal lists them."""
    assert question.request is not None
    choices = question.choices if question.choices and is_mapping_question(question) else []
    usual, columns = (Columns.parse(question.request["columns"]).model_dump() for _ in range(2))
    answered: dict[str, int] = {}
    # A column is chosen before its unit, which the list also has in that order.
    for number in sorted(set(numbers)):
        if not 1 <= number <= len(choices):
            question.message = f"There is no choice {number}. {question.message}"
            raise question
        choice = choices[number - 1]
        if (other := answered.setdefault(choice["field"], number)) != number:
            raise InputError(f"Choices {other} and {number} answer one question. Keep one.")
        mapping = Columns.parse(choice["columns"]).model_dump()
        changes = dict(_differences(mapping, usual))
        if choice["field"].endswith(".unit"):
            which = choice["field"].removesuffix(".unit")
            changes |= {f"{which}.{name}": mapping[which][name] for name in ("unit", "log")}
        for path, value in changes.items():
            _put(columns, path, value)
    return columns


def _resolved(catalogue: Catalogue, request: Request) -> dict[str, Any]:
    """A question that an answer brings up has no numbers: those belong to the first list."""
    try:
        return resolve_columns(catalogue, request).model_dump(exclude_defaults=True)
    except InputError as question:
        if question.choices and is_mapping_question(question):
            question.choices = [choice["label"] for choice in question.choices]
        raise


def _mapping(catalogue: Catalogue, request: Request, options: Namespace) -> dict[str, Any]:
    """The mapping, with the questions about it answered as the flags say."""
    try:
        columns = resolve_columns(catalogue, request).model_dump(exclude_defaults=True)
    except InputError as question:
        if not (question.request and (options.accept or options.choose)):
            raise
        answered = request.parse(request, columns=_chosen(question, options.choose))
        columns = _resolved(catalogue, answered)
        say(f"Columns: {json.dumps(columns, ensure_ascii=False)}")
        return columns
    if options.choose:
        raise InputError("The columns raise no question. Remove --choose.")
    return columns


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
    fields["columns"] = _mapping(catalogue, _parse(fields), options)
    if later:
        for path, value in later:
            _put(fields, path, value)
        fields["columns"] = _resolved(catalogue, _parse(fields))
    return _parse(fields)
