"""What every comparison leads with: the best choice, its lead, and the growth at which another takes over."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import cache
from typing import Any, ClassVar, NamedTuple

from pydantic import Field

from properties.formats import long_date, money, percent, rounded
from properties.lib.text import literal
from properties.shapes import Input, Money, Part, Percent
from strategies.finance.calculation import Calculation, Notes, rate_text
from strategies.finance.rentals.projection import describe_income
from strategies.finance.rulebook import DEFAULTS
from strategies.finance.turning_points import where_it_turns

# What each choice ends with, by its name, at a yearly rate of growth.
EndValues = Callable[[Decimal], dict[str, Decimal]]
LOWEST, HIGHEST, STEP = -6, 16, 2
SHOWN = range(0, 10, STEP)
LEVEL = Decimal(1)  # a smaller gap is none
CLOSE = 2_000  # a smaller one is lost in the assumptions


class Choice(Part):
    name: str
    end_value: Money = Field(description="After selling and all tax, with spare cash saved.")
    behind_by: Money


class AtGrowth(Part):
    growth_percent: Percent
    best: str
    end_values: list[Money] = Field(description="In the order of the choices.")


class Decision(Calculation):
    best: str
    gap: Money = Field(description="Its lead over the next best at the end, in the dollars of that year.")
    flip_growth_percent: Percent | None = Field(description="The nearest yearly growth at which another choice wins.")
    best_after_flip: str | None
    growth_percent: Percent
    end_date: date
    cash_put_in: Money = Field(description="The same for every choice.")
    by_growth: list[AtGrowth]

    long_tables: ClassVar[tuple[str, ...]] = ("by_growth",)


class ChangeOfWinner(NamedTuple):
    growth: Decimal
    best: str


def ranked(values: dict[str, Decimal]) -> list[str]:
    """Best first. Of two that are level, the one listed first."""
    return sorted(values, key=lambda name: -values[name])


def find_flip(end_values: EndValues, growth: Decimal, best: str) -> ChangeOfWinner | None:
    """Steps outwards until `best` is beaten, then halves the last step down to a hundredth of a point."""

    def beaten(at: Decimal) -> bool:
        values = end_values(at)
        return max(values.values()) - values[best] >= LEVEL

    for tried in sorted(map(Decimal, range(LOWEST, HIGHEST + 1, STEP)), key=lambda each: abs(each - growth)):
        if beaten(tried):
            holds = min(growth, tried + STEP) if tried < growth else max(growth, tried - STEP)
            while abs(tried - holds) > Decimal("0.005"):
                middle = (tried + holds) / 2
                holds, tried = (holds, middle) if beaten(middle) else (middle, tried)
            return ChangeOfWinner(rounded((tried + holds) / 2, 2), ranked(end_values(tried))[0])
    return None


@dataclass(frozen=True)
class Verdict:
    growth: Decimal
    values: dict[str, Decimal]
    flip: ChangeOfWinner | None
    by_growth: list[AtGrowth]

    @property
    def order(self) -> list[str]:
        return ranked(self.values)

    @property
    def gap(self) -> Decimal:
        return self.behind(self.order[1])

    def behind(self, name: str) -> Decimal:
        return self.values[self.order[0]] - self.values[name]

    def row(self, name: str) -> dict[str, Any]:
        return {"name": name, "end_value": self.values[name], "behind_by": self.behind(name)}

    def fields(self) -> dict[str, Any]:
        return {
            "best": self.order[0],
            "gap": self.gap,
            "flip_growth_percent": self.flip and self.flip.growth,
            "best_after_flip": self.flip and self.flip.best,
            "growth_percent": self.growth,
            "by_growth": self.by_growth,
        }

    def lead(self, end: date, against: str = "") -> str:
        """The best is set first against the choice that the question is about, and then against the next best."""
        other = against if against in self.order[1:] else self.order[1]
        best, second, gap = literal(self.order[0]), literal(other), self.behind(other)
        if gap < LEVEL:
            return f"**“{best}” and “{second}” come out level** by {long_date(end)}, after tax."
        said = f"**{best}** comes out **{money(gap)}** ahead of “{second}” by {long_date(end)}, after tax."
        if other != self.order[1]:
            said += f" It is **{money(self.gap)}** ahead of “{literal(self.order[1])}”."
        return said + " That is too close to decide it." * (self.gap < CLOSE)

    def turn(self, subject: str = "the property") -> str:
        assumed = f"That assumes {subject} grows {rate_text(self.growth)} a year"
        if not self.flip:
            return f"{assumed}, but the answer is the same from {percent(LOWEST, 0)} to {percent(HIGHEST, 0)}."
        side = "Above" if self.flip.growth >= self.growth else "Below"
        return f"{assumed}. {side} **{percent(self.flip.growth, 1)}**, “{literal(self.flip.best)}” wins instead."


def rests_on_income(given: Input, notes: Notes, best: str, decide: Callable[[Any, date], Decision], today: date) -> str:
    """Where the income was assumed: that it was, and the income at which another choice wins."""

    def wins(income: Decimal) -> str:
        return f"“{decide(given.model_copy(update={'taxable_income': income}), today).best}” wins"

    said = describe_income(notes.assumptions.values())
    return said and said + where_it_turns("your income", DEFAULTS["taxable_income"], f"“{best}” wins", wins)


def judge(end_values: EndValues, growth: Decimal) -> Verdict:
    remembered = cache(end_values)
    values = remembered(growth)
    order = ranked(values)
    rows = [
        AtGrowth(growth_percent=at, best=ranked(remembered(at))[0], end_values=[remembered(at)[name] for name in order])
        for at in sorted({*map(Decimal, SHOWN), growth})
    ]
    return Verdict(growth, values, find_flip(remembered, growth, order[0]), rows)
