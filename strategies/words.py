"""Reading the choices and lists that people and models write, and writing inputs' names as words."""

import re
from typing import Any

from pydantic import BeforeValidator


def _as_key(value: Any) -> Any:
    return "_".join(value.lower().replace("-", " ").split()) if isinstance(value, str) else value


def _as_code(value: Any) -> Any:
    return _as_key(value).upper() if isinstance(value, str) else value


def _as_list(value: Any) -> Any:
    return [part.strip() for part in value.split(",") if part.strip()] if isinstance(value, str) else value


AS_KEY = BeforeValidator(_as_key)  # "Quick profit" is quick_profit
AS_CODE = BeforeValidator(_as_code)  # "Cash flow" is CASH_FLOW
AS_LIST = BeforeValidator(_as_list)  # "SA, VIC" is two items


def in_plain_words(warning: str) -> str:
    """Warnings name inputs as a caller types them, such as land_value, which the reader of a page has never seen."""
    return re.sub(r"(?<=[a-z])_(?=[a-z0-9])", " ", warning)
