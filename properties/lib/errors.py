"""Failures whose message is written for the user or the model, and is shown as it stands."""

from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

Shape = TypeVar("Shape", bound=BaseModel)


class Problem(Exception):
    """The request cannot be met. The message names the field or the cause."""


class PassingFault(Problem):
    """An outside service failed in a way that may pass, so the step is worth another try."""


def describe(error: ValidationError) -> str:
    """One short line that names each bad field."""
    lines = []
    for item in error.errors(include_url=False)[:8]:
        field = ".".join(str(part) for part in item["loc"])[:80]
        message = "no such input" if item["type"] == "extra_forbidden" else item["msg"].removeprefix("Value error, ")
        lines.append(f"{field}: {message}" if field else message)
    return "; ".join(lines)


def validated(model: type[Shape], given: Any) -> Shape:
    try:
        return model.model_validate(given)
    except ValidationError as error:
        raise Problem(describe(error)) from error
