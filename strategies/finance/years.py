"""Financial years are held as the calendar year in which they start: 2026 is 2026-27."""

from datetime import date

from properties.formats import counted


def financial_year(day: date) -> int:
    return day.year if day.month >= 7 else day.year - 1


def year_name(year: int) -> str:
    return f"{year}-{(year + 1) % 100:02}"


def year_start(year: int) -> date:
    return date(year, 7, 1)


def year_end(year: int) -> date:
    return date(year + 1, 6, 30)


def days_between(first: date, last: date) -> int:
    """Counting both days."""
    return max(0, (last - first).days + 1)


def years_and_months(months: int) -> str:
    counts = zip(divmod(months, 12), ("year", "month"), strict=True)
    return " and ".join(counted(count, unit) for count, unit in counts if count) or "0 months"


def years_later(day: date, years: int) -> date:
    try:
        return day.replace(year=day.year + years)
    except ValueError:  # 29 February
        return date(day.year + years, 2, 28)
