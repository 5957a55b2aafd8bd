"""What every tool's input and result is made of. One pair of models serves chat, forms, the command and the API."""

from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    GetJsonSchemaHandler,
    PlainSerializer,
    WithJsonSchema,
    model_validator,
)
from pydantic_core import CoreSchema

from properties.formats import as_number
from properties.lib.json_input import TooMuch, read_json
from properties.lib.schemas import Schema, flat_schema
from properties.lib.text import clean_json
from properties.numbers.numerals import LARGEST_AMOUNT, typed_number


@dataclass(frozen=True)
class Unit:
    """Marks a number as money or per cent, which forms, cards and the tracing of figures all read."""

    name: str

    def __get_pydantic_json_schema__(self, schema: CoreSchema, handler: GetJsonSchemaHandler) -> Schema:
        return handler(schema) | {"x-unit": self.name}


def _json_number(value: Decimal) -> float:
    return as_number(value) if isinstance(value, Decimal) else value  # or another member of a union


def _a_cent_or_more(value: Decimal) -> Decimal:
    if value < Decimal("0.01"):  # it would be stored as nothing, which is not a price
        raise ValueError("must be at least one cent")
    return value


Number = Annotated[
    Decimal,
    PlainSerializer(_json_number, return_type=Any, when_used="json"),
    WithJsonSchema({"type": "number"}, mode="serialization"),
]
Money = Annotated[Number, Unit("money")]
Percent = Annotated[Number, Unit("percent")]
Price = Annotated[Money, Field(gt=0, le=LARGEST_AMOUNT), AfterValidator(_a_cent_or_more)]
Amount = Annotated[Money, Field(ge=0, le=LARGEST_AMOUNT)]
Share = Annotated[Percent, Field(ge=0, le=100)]


def _from_text(text: str, wanted: str | None) -> Any:
    if wanted in ("object", "array"):  # some models send nested JSON as text
        with suppress(ValueError, RecursionError, TooMuch):
            return clean_json(read_json(text))
    # People and models write "$650k" and "6.5%" for numbers. Anything else is left for validation to refuse.
    number = typed_number(text) if wanted == "number" else None
    return text if number is None else number


class Input(BaseModel):
    """A null counts as left out, so `model_fields_set` names what the caller really gave."""

    model_config = ConfigDict(extra="forbid", defer_build=True, allow_inf_nan=False, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _tidy(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        fields = flat_schema(cls).get("properties", {})
        return {
            name: _from_text(value, fields.get(name, {}).get("type")) if isinstance(value, str) else value
            for name, value in clean_json(given).items()
            if value is not None
        }


class Part(BaseModel):
    """A piece of a result, such as one row of a table."""

    model_config = ConfigDict(defer_build=True, extra="forbid")


class Result(Part):
    summary: str = Field(description="The conclusion in a few plain sentences of Markdown.")

    def compact(self) -> dict[str, Any]:
        """What a model sees. Override it to leave out long tables, keeping the names and nesting of the rest."""
        return self.model_dump(mode="json")
