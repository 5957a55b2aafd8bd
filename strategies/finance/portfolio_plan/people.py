"""Who is in a plan, what they earn each year, and what they spend."""

from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from typing import Any

import numpy as np

from properties.formats import listed
from properties.lib.errors import Problem
from strategies.finance.calculation import Notes, rate_text
from strategies.finance.household.shapes import PARTNER, YOU, role_called
from strategies.finance.portfolio_plan.horizon import Array, Horizon, clock, dollars, floats
from strategies.finance.portfolio_plan.inputs import PLANNING, PlanInput, PurchaseInput
from strategies.finance.rulebook import DEFAULTS, ZERO, rule
from strategies.finance.tax.income_tax import note_tax_rules, total_tax
from strategies.finance.tax.owners import Owner, OwnerInput, read_owners
from strategies.finance.tax.personal import PersonInput, usual_contributions
from strategies.finance.years import year_start

ENTITIES = {"company": "Company", "discretionary_trust": "Trust", "smsf": "Super fund"}
_OWN_FACTS = {"taxable_income", *PersonInput.model_fields}


class Roll:
    """Everyone whom the inputs name, once each. A later fact about someone replaces an earlier one."""

    def __init__(self, given: PlanInput) -> None:
        self.facts: dict[str, dict[str, Any]] = {}
        self.outsiders = {each.name for each in given.people if not each.in_household}
        for each in given.people:
            self.add(each.name, each.model_dump(exclude_unset=True, exclude={"name", "in_household"}))

    @property
    def adults(self) -> list[str]:
        people = (name for name, facts in self.facts.items() if facts.get("owner", "individual") == "individual")
        return [name for name in people if name not in self.outsiders]

    def known_as(self, name: str) -> str | None:
        named = next((each for each in self.facts if each.casefold() == name.strip().casefold()), None)
        place = {"you": 0, "partner": 1}.get(role_called(name) or "")
        return named or (self.adults[place] if place is not None and place < len(self.adults) else None)

    def add(self, name: str, facts: dict[str, Any]) -> str:
        name = self.known_as(name) or name.strip()
        self.facts.setdefault(name, {}).update(facts)
        return name

    def adult(self, place: int, facts: dict[str, Any]) -> str:
        while len(self.adults) <= place:
            count = len(self.adults)
            self.facts[(YOU, PARTNER)[count] if count < 2 else f"Owner {count + 1}"] = {}
        return self.add(self.adults[place], facts)

    def buyers(self, purchase: PurchaseInput) -> list[OwnerInput] | None:
        """None where the purchase says nothing of who buys it."""
        own = purchase.model_dump(exclude_unset=True, include=_OWN_FACTS | {"owner"})
        if not purchase.owners and not own.keys() & {"taxable_income", "owner"}:
            self.adult(0, own) if own else None
            return None
        title, place = [], 0
        for each in purchase.owners or [OwnerInput(**own)]:
            facts = each.model_dump(exclude_unset=True, exclude={"name", "share_percent"})
            if each.name or each.owner != "individual":
                name = self.add(each.name or ENTITIES[each.owner], facts)
            else:
                name = self.adult(place, facts)
            place += each.owner == "individual"
            title.append(self.holder(name, each.share_percent))
        return title

    def holder(self, name: str, share: Decimal | None = None) -> OwnerInput:
        kind = self.facts[name].get("owner", "individual")
        return OwnerInput(name=name, share_percent=share, owner=kind, taxable_income=ZERO)


@dataclass(frozen=True)
class Earner:
    """Yearly figures are on the scale that is taxed. `People.pay_index` turns them into cash."""

    owners: list[Owner]  # as they stand in each year
    changes: list[tuple[date, float]]  # the income from each day, before any growth
    received: Array  # within the plan's part of each year, after tax and any study loan repayment
    study_loan: Array  # owing at the end of each year
    opening_study_loan: float

    @property
    def name(self) -> str:
        return self.owners[0].name

    def study_loan_before(self, year: int) -> float:
        return float(self.study_loan[year - 1]) if year else self.opening_study_loan


@dataclass(frozen=True)
class PlanPeople:
    earners: list[Earner]
    couple: list[int]  # the places of the user and any partner
    growth: Array  # of incomes, as they are taxed
    pay_index: Array  # of pay and its tax together, as if the scales were indexed
    monthly_living_costs: Decimal

    def wages_on(self, day: date, index: int) -> list[float]:
        """In the dollars of that year."""
        now = [[pay for first, pay in self.earners[at].changes if first <= day][-1] for at in self.couple]
        return [pay * float(self.growth[index] * self.pay_index[index]) for pay in now]


def _owner(name: str, facts: dict[str, Any], is_you: bool, notes: Notes) -> Owner:
    if facts.get("taxable_income") is None:
        taxed_as_a_person = is_you or facts.get("owner") == "discretionary_trust"
        facts = facts | {"taxable_income": DEFAULTS["taxable_income"] if taxed_as_a_person else ZERO}
        if is_you:
            notes.assume("taxable_income", "Your taxable income", facts["taxable_income"], "money")
            notes.prompt(
                "The plan depends on your income, which was assumed. Give your taxable income.",
                in_a_report="The plan depends on your income, which was assumed.",
            )
        else:
            notes.assume(None, f"Taxable income ({name})", facts["taxable_income"], "money")
    return read_owners([OwnerInput(**facts, name=name)], Notes())[0]


def _changes(given: PlanInput, roll: Roll, horizon: Horizon) -> dict[str, list[tuple[date, float]]]:
    changes: dict[str, list[tuple[date, float]]] = {name: [] for name in roll.facts}
    for at, event in sorted(enumerate(given.events), key=lambda pair: pair[1].date):
        if event.kind not in ("retire", "change_income"):
            continue
        horizon.check(f"events.{at}.date", "retiring" if event.kind == "retire" else "a new income", event.date)
        if event.kind == "change_income" and event.amount is None:
            raise Problem(f"events.{at}.amount: give the new taxable income")
        named = roll.known_as(event.person) if event.person else None
        if event.person and named not in roll.adults:
            raise Problem(f"events.{at}.person: “{event.person}” is not in the plan, which has {listed(roll.adults)}")
        names = [named] if named else roll.adults[: 2 if event.kind == "retire" else 1]
        for name in names:
            changes[name].append((event.date, float(event.amount or 0) / len(names)))
    return changes


def _earner(
    owner: Owner, later: list[tuple[date, float]], horizon: Horizon, growth: Array, index: Array, inflation: float
) -> Earner:
    changes = [(date.min, float(owner.income)), *later]
    starts = [0.0, *(clock(day) for day, _ in later), np.inf]
    within = sum(
        (pay * horizon.between(starts[at], starts[at + 1]) for at, (_, pay) in enumerate(changes)), np.zeros_like(index)
    )
    whole = within.copy()
    whole[0] += float(owner.income) * (1 - horizon.lengths[0])
    owners, kept, balances = [], [], []
    opening = owing = float(owner.person.study_loan) if owner.person else 0.0
    for at, period in enumerate(horizon.periods):
        income, person = dollars(whole[at] * growth[at]), owner.person
        if person and not person.contributions_known and later and later[0][0] <= period.last:
            person = replace(person, contributions=usual_contributions(income))
        profit = min(income, dollars(float(owner.other_rental_profit) * growth[at]))
        owners.append(replace(owner, income=income, other_rental_profit=profit, person=person))
        share = within[at] / whole[at] if whole[at] else 0
        due = float(rule("income_tax.study_loan", year_start(period.year)).amount(income)) * share if owing else 0
        repaid = min(owing, due * index[at])
        owing = (owing - repaid) * inflation ** float(period.length)
        kept.append(float(income - total_tax(income, period.year, owner.kind)) * share - repaid / index[at])
        balances.append(owing)
    return Earner(owners, changes, floats(kept), floats(balances), opening)


def _living_costs(given: PlanInput, couple: list[Owner], year: int, notes: Notes) -> Decimal:
    if given.monthly_living_costs is not None:
        return given.monthly_living_costs
    least = DEFAULTS["living_two_adults" if len(couple) > 1 else "living_one_adult"]
    least += given.children * DEFAULTS["living_each_child"]
    part = notes.cite(PLANNING)["living_percent_of_pay"]
    usual = round(sum((each.income - total_tax(each.income, year) for each in couple), ZERO) * part / 1200, -2) // 1
    how = f"at {rate_text(part)} of pay after tax" if usual > least else "at a lender's floor"
    notes.assume("monthly_living_costs", f"Living costs a month, estimated {how}", max(least, usual), "money")
    return max(least, usual)


def read_people(given: PlanInput, roll: Roll, horizon: Horizon, notes: Notes) -> PlanPeople:
    steady = given.income_growth_percent is None
    growth = horizon.rises(given.income_growth_percent or ZERO)
    index = horizon.rises(given.inflation_percent if steady else ZERO)
    if steady:
        notes.assume("income_growth_percent", "Pay after tax", "keeps pace with inflation, in today's tax brackets")
    changes, adults, inflation = _changes(given, roll, horizon), roll.adults, 1 + float(given.inflation_percent) / 100
    owners = [
        _owner(name, ({"children": given.children} if name in adults[:2] else {}) | facts, name == adults[0], notes)
        for name, facts in roll.facts.items()
        if name not in roll.outsiders
    ]
    for kind in dict.fromkeys(each.kind for each in owners):
        note_tax_rules(kind, horizon.periods[-1].year, notes)
        if kind != "individual":
            notes.assume(None, "Cash and debt in a company, trust or fund", "are counted as the household's")
    couple = [at for at, each in enumerate(owners) if each.name in adults[:2]]
    earners = [_earner(each, changes[each.name], horizon, growth, index, inflation) for each in owners]
    living = _living_costs(given, [owners[at] for at in couple], horizon.periods[0].year, notes)
    return PlanPeople(earners, couple, growth, index, living)
