"""Saying which suburbs a ranking left out for want of a figure, and which figure."""

from collections import Counter
from collections.abc import Mapping, Sequence

from properties.formats import counted
from properties.market.series.readings import published
from properties.market.suburbs.fit import fit_of
from properties.market.suburbs.rows import AREA_RATES, Row
from properties.market.suburbs.stats import why_missing

# By what they lack: a column of the summary, or "fit".
Gaps = Mapping[str, Sequence[Row]]


def left_out(gaps: Gaps, dwelling: str, strategy: str | None) -> list[str]:
    notes = []
    for lacking, rows in gaps.items():
        if lacking == "fit":
            reason = _unscored(rows, strategy or "")
        elif lacking == "gross_yield":
            reason = f"there is no rent for {dwelling}s from 10 bonds or more, within a year of the price."
            if any(row["state"] == "NSW" for row in rows):
                reason += " A postcode's rent is not used for a suburb whose prices are far from the postcode's."
            fetchable = (each for state in sorted({row["state"] for row in rows}) for each in why_missing(state))
            reason = " ".join([reason, *fetchable, "Order by lowest price, with no lowest yield, to see them."])
        elif lacking == "vacancy":
            reason = "no vacancy rate is in your own tables, which you can import on the [Market data page](/data)."
        elif lacking in AREA_RATES:
            reason = f"no figure for {lacking.replace('_', ' ')} is held. See the [Market data page](/data)."
        else:
            years = int(lacking.removeprefix("growth_"))
            reason = f"there is no sound price from {counted(years, 'year')} before, to measure growth by."
        notes.append(f"{len(rows):,} {'suburb is' if len(rows) == 1 else 'suburbs are'} left out: {reason}")
    return notes


def _unscored(rows: Sequence[Row], strategy: str) -> str:
    parts = Counter(
        part.name.lower() for row in rows[:50] for part in fit_of(strategy, row).parts if part.score is None
    )
    reason = f"too little is known to score the fit. Not known: {', '.join(name for name, _ in parts.most_common())}."
    if all(row["renters_percent"] is None for row in rows) and not published().filter(source="census").exists():
        return f"{reason} Fetch the census on the [Market data page](/data)."
    return f"{reason} Order by lowest price to see them."
