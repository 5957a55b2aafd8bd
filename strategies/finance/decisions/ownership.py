"""Whose name to buy in: either person's, a split, a trust or a company, from the purchase through to the sale."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from pydantic import Field

from properties.formats import money
from properties.lib.errors import Problem
from properties.lib.text import literal
from properties.shapes import Amount, Money
from properties.states import State
from strategies.finance.calculation import Notes, rate_text
from strategies.finance.decisions.entities import dividend_tax, trust_sale_tax
from strategies.finance.decisions.equal_cash import Savings, common_cash, total
from strategies.finance.decisions.inputs import JUDGED, FinanceInput, HorizonInput, adopt, note_horizon
from strategies.finance.decisions.rental import Rental, as_purchase, tax_on_sale, tax_saved
from strategies.finance.decisions.verdict import LEVEL, Choice, Decision, Verdict, judge
from strategies.finance.fields import OwnerKind, advanced
from strategies.finance.rentals.deal_inputs import PropertyInput
from strategies.finance.rentals.selling import Flow, HeldAndSold
from strategies.finance.rulebook import ZERO
from strategies.finance.tax.owners import Owner, OwnerInput, read_owners

TRUST, COMPANY = "A family trust", "A company"
HALF, WHOLE = Decimal(50), Decimal(100)
OTHER_SPLITS = (10, 20, 30, 40, 60, 70, 80, 90)


class OwnershipInput(HorizonInput, FinanceInput, PropertyInput):
    state: State
    owners: list[OwnerInput] | None = Field(
        None, max_length=2, title="The people", description="For a couple. Give shares to test that split too."
    )
    setup_cost: Amount = advanced(JUDGED["entity_setup"], "Setting up a trust or company")
    accounting_cost: Amount = advanced(JUDGED["entity_yearly"], "Its accounts and fees a year")
    dividend_years: int = advanced(1, "Years over which a company pays out", ge=1, le=20)


class Structure(Choice):
    tax_saved: Money = Field(description="While it is held. Negative where tax is paid.")
    land_tax: Money
    tax_on_sale: Money = Field(description="For a company, with the tax on paying out its profit.")
    profit: Money


class OwnershipCompared(Decision):
    choices: list[Structure]


class Sold(NamedTuple):
    outcome: HeldAndSold
    sale_tax: Decimal
    flows: list[Flow]


@dataclass(frozen=True)
class Titling:
    rental: Rental
    kind: OwnerKind
    people: list[Owner]  # the lower earner first
    given: OwnershipInput

    def at(self, growth: Decimal) -> Sold:
        outcome = self.rental.sold(growth)
        tax = counted = tax_on_sale(outcome)
        if self.kind == "individual":
            return Sold(outcome, tax, outcome.flows)
        if self.kind == "company":
            tax += dividend_tax(outcome, self.people, self.given.dividend_years)
        else:
            tax = trust_sale_tax(outcome, self.people)
        setup, payout = (outcome.flows[0][0], -self.given.setup_cost), (outcome.sale.sold, counted - tax)
        return Sold(outcome, tax, [*outcome.flows, setup, payout])


def _people(given: OwnershipInput) -> list[OwnerInput]:
    if not given.owners:
        if given.taxable_income is None:
            raise Problem("taxable_income: the answer turns on it. Give it, or give each person under owners.")
        return [OwnerInput(taxable_income=given.taxable_income)]
    if any(each.owner != "individual" for each in given.owners):
        raise Problem("owners: list only the people. A trust and a company are always compared.")
    usual = (name for name in ("You", "Your partner") if all(each.name != name for each in given.owners))
    names = [each.name or next(usual) for each in given.owners[:2]]
    if len({name.casefold() for name in names}) < len(names):
        raise Problem("owners: give the two people different names")
    return [each.model_copy(update={"name": name}) for each, name in zip(given.owners, names, strict=True)]


def _in_names(listed: list[OwnerInput], first_share: Decimal) -> tuple[str, list[OwnerInput]]:
    shares = zip(listed, (first_share, 100 - first_share), strict=False)
    owners = [each.model_copy(update={"share_percent": share}) for each, share in shares if share]
    if not listed[1:]:
        return "Your own name", owners
    if len(owners) == 1:
        partner = listed[1 if first_share else 0]
        whose = "Your" if owners[0].name == "You" else f"{owners[0].name}'s"
        return f"{whose} name alone", [owners[0].model_copy(update={"partner_income": partner.taxable_income})]
    if first_share == HALF:
        return "Half each", owners
    return ", ".join(f"{each.name} {rate_text(each.share_percent or ZERO)}" for each in owners), owners


def _titles(given: OwnershipInput, today: date, notes: Notes) -> tuple[dict[str, Titling], Savings]:
    listed = _people(given)
    stated = read_owners(listed if listed[1:] else [listed[0].model_copy(update={"share_percent": None})], Notes())
    people, own = sorted(stated, key=lambda each: each.income), Notes()

    def personal(first_share: Decimal | int) -> tuple[str, Titling]:
        name, owners = _in_names(listed, Decimal(first_share))
        rental = Rental.bought(as_purchase(given, owners=owners, taxable_income=None), today, own)
        return name, Titling(rental, "individual", people, given)

    titles = dict(map(personal, (HALF, WHOLE, ZERO, round(stated[0].share * 100, 2)) if listed[1:] else (WHOLE,)))
    start = next(iter(titles.values())).rental.line.deal.settlement
    savings = Savings(start, given.hold_years, given.index_fund_percent)
    if listed[1:]:
        tried = titles | dict(map(personal, OTHER_SPLITS))
        values = _end_values(tried, savings, given.growth_percent)
        best = max(values, key=lambda name: values[name])
        if all(values[best] - values[name] >= LEVEL for name in titles):
            titles[best] = tried[best]
    adopt(own, given, notes)
    entities: list[tuple[str, OwnerKind, Decimal]] = [
        (TRUST, "discretionary_trust", people[0].income),
        (COMPANY, "company", ZERO),
    ]
    for name, kind, income in entities:
        alone = as_purchase(
            given, owners=None, other_land=None, other_land_value=None, owner=kind, taxable_income=income
        )
        titles[name] = Titling(Rental.bought(alone, today, Notes(), given.accounting_cost), kind, people, given)
    return titles, savings


def _end_values(titles: dict[str, Titling], savings: Savings, growth: Decimal) -> dict[str, Decimal]:
    flows = {name: title.at(growth).flows for name, title in titles.items()}
    cash = common_cash(flows.values())
    return {name: savings.end_value(each, cash) for name, each in flows.items()}


def _note_entities(given: OwnershipInput, notes: Notes) -> None:
    notes.cite(JUDGED)
    notes.defaults(given, "setup_cost", "accounting_cost", "dividend_years")
    notes.assume(None, "The trust", "pays its rent to the lower earner, and shares the gain for the least tax")
    notes.assume(None, "The company", "pays out its profit after the sale as franked dividends, for the least tax")
    notes.assume(None, "Incomes", "stay as they are until the sale")
    notes.warn(
        "A trust's or company's loss stays inside it. A Bill for a 30% minimum tax on discretionary trusts from "
        "1 July 2028 is not confirmed as law and is not applied: it would count against the trust."
    )
    notes.warn(
        "This weighs tax alone, and not asset protection, borrowing power or estate planning. Changing the title later "
        "brings duty and capital gains tax, so settle it with an accountant before signing."
    )


def _why(verdict: Verdict, rows: list[Structure]) -> str:
    best, other = rows[0], next((each for each in rows if each.behind_by >= LEVEL), rows[1])
    savings = {
        "income tax while it is held": best.tax_saved - other.tax_saved,
        "land tax": other.land_tax - best.land_tax,
        "tax on the sale": other.tax_on_sale - best.tax_on_sale,
    }
    said = [
        f"{money(abs(amount))} {'less' if amount > 0 else 'more'} {what}"
        for what, amount in sorted(savings.items(), key=lambda each: -each[1])
        if abs(amount) >= LEVEL
    ]
    why = f"Against “{literal(other.name)}”, it pays {'; '.join(said)}. " if said else ""
    rest = (f"“{literal(name)}” {money(verdict.behind(name))}" for name in verdict.order[2:])
    return f"{why}The rest are behind by: {', '.join(rest)}."


def compare_ownership(given: OwnershipInput, today: date) -> OwnershipCompared:
    notes = Notes()
    note_horizon(given, notes)
    titles, savings = _titles(given, today, notes)
    _note_entities(given, notes)
    verdict = judge(lambda growth: _end_values(titles, savings, growth), given.growth_percent)
    results = {name: titles[name].at(given.growth_percent) for name in verdict.order}
    rows = [
        Structure(
            **verdict.row(name),
            tax_saved=tax_saved(each.outcome),
            land_tax=sum((year.running.land_tax for year in each.outcome.years), ZERO),
            tax_on_sale=each.sale_tax,
            profit=total(each.flows),
        )
        for name, each in results.items()
    ]
    summary = f"{verdict.lead(savings.end)} {verdict.turn()}\n\n{_why(verdict, rows)}"
    return OwnershipCompared(
        summary=summary,
        findings=summary,
        choices=rows,
        end_date=savings.end,
        cash_put_in=total(common_cash(each.flows for each in results.values())),
        **verdict.fields(),
        **notes.fields(),
    )
