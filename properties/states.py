from typing import Annotated, Any, Literal

from pydantic import BeforeValidator

StateCode = Literal["NSW", "VIC", "QLD", "WA", "SA", "TAS", "ACT", "NT"]

STATE_NAMES: dict[StateCode, str] = {
    "NSW": "New South Wales",
    "VIC": "Victoria",
    "QLD": "Queensland",
    "WA": "Western Australia",
    "SA": "South Australia",
    "TAS": "Tasmania",
    "ACT": "Australian Capital Territory",
    "NT": "Northern Territory",
}
_CODES = {spelling.upper(): code for code, name in STATE_NAMES.items() for spelling in (code, name)}


def read_state(text: str) -> StateCode | None:
    """The code for an abbreviation or a full name, in any letter case."""
    return _CODES.get(" ".join(text.replace(".", "").upper().split()))


def _as_code(value: Any) -> Any:
    return (read_state(value) or value) if isinstance(value, str) else value


State = Annotated[StateCode, BeforeValidator(_as_code)]
