"""Between a tool's nested input and the flat names of a form or a query string, such as `owners.0.share`."""

import json
import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode

from properties.lib.schemas import Schema
from properties.states import STATE_NAMES

REFERENCE = re.compile(r"\{\{.+?\}\}")
LONGEST_PLACE = 80  # Text that may be longer, such as a scenario's name, can have commas of its own.
BETWEEN_PLACES = rf"(?i)[\n;]|,(?!\s*(?:{'|'.join([*STATE_NAMES, *STATE_NAMES.values()])}|\d{{4}})[ \d]*(?:[\n;,]|$))"
A_WEEK = re.compile(r"(?i)(?<=\d)\s*(?:p/?w|(?:/|a|per)\s*(?:week|wk|w))\.?$")


def is_reference(value: Any) -> bool:
    """A plan step's input may name an earlier step's result in place of a value."""
    return isinstance(value, str) and bool(REFERENCE.search(value))


def has_rows(schema: Schema) -> bool:
    return "properties" in schema.get("items", {})


def nested(source: Mapping[str, Any], schema: Schema, prefix: str = "") -> dict[str, Any]:
    """What `source` holds for the schema, whether nested already or flat. Blank fields and blank rows are left out."""
    found = {name: _value(source, about, prefix + name) for name, about in schema.get("properties", {}).items()}
    return {name: value for name, value in found.items() if value not in (None, "", [], {})}


def _value(source: Mapping[str, Any], schema: Schema, name: str) -> Any:
    given = source.get(name)
    if isinstance(given, str):
        given = given.strip().replace("\r\n", "\n")
        if is_reference(given):
            return given
        if schema.get("type") in ("array", "object") or ("type" not in schema and given[:1] in ("[", "{")):
            given = _structure(given)
    if "properties" in schema:
        return nested(given, schema) if isinstance(given, dict) else nested(source, schema, f"{name}.")
    if has_rows(schema):
        if isinstance(given, list):
            rows = [nested(row, schema["items"]) for row in given if isinstance(row, dict)]
        else:
            pattern = re.compile(rf"{re.escape(name)}\.(\d{{1,4}})\.")
            numbers = sorted({int(found[1]) for key in source if (found := pattern.match(key))})
            rows = [nested(source, schema["items"], f"{name}.{number}.") for number in numbers]
        return [row for row in rows if row]
    if schema.get("type") == "array" and isinstance(given, str):
        lines = "\n".join(source.getlist(name)) if hasattr(source, "getlist") else given
        return [line.strip() for line in re.split(_between(schema.get("items", {})), lines) if line.strip()]
    if isinstance(given, str) and "weekly_" in name:
        return A_WEEK.sub("", given)
    return given


def _between(item: Schema) -> str:
    """What parts one item of a typed list from the next. "Richmond, VIC" is one place."""
    if item.get("type") != "string":
        return r"[\n;]|,\s"
    return BETWEEN_PLACES if 0 < item.get("maxLength", 0) <= LONGEST_PLACE else r"\n"


def _structure(text: str) -> Any:
    try:
        return json.loads(text) if text[:1] in ("[", "{") else text
    except (ValueError, RecursionError):
        return text


def typed(value: Any, schema: Schema) -> str | list[str]:
    """One value as it stands in its field."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, list) and not any(isinstance(item, dict | list) for item in value):
        items = [str(typed(item, schema.get("items", {}))) for item in value]
        return items if "enum" in schema.get("items", {}) else "\n".join(items)
    if isinstance(value, dict | list):
        return json.dumps(value, ensure_ascii=False, indent=1, default=str)
    if isinstance(value, str):
        return value
    return (f"{value:,}" if schema.get("x-unit") == "money" else str(value)).removesuffix(".0")


def query_string(given: Mapping[str, Any]) -> str:
    """A query string that fills a form with this input."""
    return urlencode(_pairs(given, ""))


def _pairs(value: Any, name: str) -> list[tuple[str, str]]:
    if isinstance(value, Mapping):
        return [pair for key, item in value.items() for pair in _pairs(item, f"{name}.{key}" if name else key)]
    if isinstance(value, list):
        return [
            pair
            for number, item in enumerate(value)
            for pair in _pairs(item, f"{name}.{number}" if isinstance(item, dict) else name)
        ]
    return [] if value is None else [(name, str(typed(value, {})))]
