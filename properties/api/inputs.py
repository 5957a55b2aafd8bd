"""Routes read and describe their input with the same Pydantic models as the tools."""

from typing import Any, TypeVar

from drf_spectacular.utils import OpenApiParameter
from pydantic import BaseModel
from rest_framework.request import Request
from rest_framework.routers import SimpleRouter

from properties.api.schemas import input_schema
from properties.lib.errors import validated
from properties.lib.schemas import Schema, flat_schema
from properties.shapes import Input

Given = TypeVar("Given", bound=Input)


def read(model: type[Given], given: Any) -> Given:
    return validated(model, dict(given.items()))


def read_query(model: type[Given], request: Request) -> Given:
    return read(model, {name: value for name in model.model_fields if (value := request.query_params.get(name))})


def body(model: type[BaseModel]) -> dict[str, Schema]:
    return {"application/json": input_schema(model)}


def query(model: type[BaseModel]) -> list[OpenApiParameter]:
    schema = flat_schema(model)
    return [
        OpenApiParameter(
            name,
            {key: value for key, value in field.items() if key not in ("nullable", "default", "description")},
            required=name in schema.get("required", ()),
            description=field.get("description", ""),
        )
        for name, field in schema["properties"].items()
    ]


def new_router() -> SimpleRouter:
    return SimpleRouter(trailing_slash=False, use_regex_path=False)
