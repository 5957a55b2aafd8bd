"""Figures, dates and lists as Australians write them. Pages, summaries and reports all use these, so they agree."""

from datetime import date
from decimal import ROUND_HALF_UP, Decimal

Figure = Decimal | float | int | None


def rounded(value: Decimal | float | int, places: int = 0) -> Decimal:
    return Decimal(str(value)).quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP)


def as_number(value: Decimal | float) -> int | float:
    """For JSON, where a whole number has no decimals."""
    return int(value) if value == int(value) else float(value)


def money(value: Figure, cents: bool = False) -> str:
    if value is None:
        return "unknown"
    amount = rounded(value, 2 if cents else 0)
    return f"{'−' if amount < 0 else ''}${abs(amount):,}"


def percent(value: Figure, places: int = 2) -> str:
    if value is None:
        return "unknown"
    amount = rounded(value, places)
    return f"{'−' if amount < 0 else ''}{abs(amount):,}%"


def counted(count: float, noun: str) -> str:
    """As in "1 year" and "1,200 sales"."""
    return f"{count:,.10g} {noun}{'s' * (count != 1)}"


def long_date(day: date) -> str:
    return f"{day.day} {day:%B %Y}"


def listed(items: list[str], last: str = "and") -> str:
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)
