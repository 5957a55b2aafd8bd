"""A ledger's years as the rows of a result."""

from decimal import Decimal

import numpy as np

from strategies.finance.portfolio_plan.chance import basis
from strategies.finance.portfolio_plan.course import Course
from strategies.finance.portfolio_plan.goal import deadline, years_until_met
from strategies.finance.portfolio_plan.horizon import Array, dollars, floats
from strategies.finance.portfolio_plan.ledger import Ledger, SaleBooks
from strategies.finance.portfolio_plan.shapes import CashYear, OwnerYear, PlanYear, Ranges, RangeYear, SaleResult

PERCENTILES = (10, 50, 90)


def _scales(course: Course) -> tuple[Array, Array]:
    """What divides a year's flows, and its closing balances."""
    same = np.ones(course.horizon.count)
    return (course.prices, course.inflation_by_year_end) if course.given.todays_dollars else (same, same)


def _shown(scale: float, **amounts: Array | float) -> dict[str, Decimal]:
    """Of the plain plan, which is the only path."""
    return {name: dollars((x[0] if isinstance(x, np.ndarray) else x) / scale) for name, x in amounts.items()}


def _owners(ledger: Ledger, year: int, flow: float, balance: float) -> list[OwnerYear]:
    people, rows = ledger.course.people, []
    for earner, books in zip(people.earners, ledger.years[year].owners, strict=True):
        index = people.pay_index[year]
        flows = _shown(
            flow,
            income=float(earner.owners[year].income) * index,
            rental_result=books.rental_result,
            net_capital_gain=books.net_gain,
            tax_saving=books.saving,
            tax_on_gain=books.tax_on_gain,
            tax=np.maximum(0, books.tax_without * index - books.saving + books.tax_on_gain),
        )
        rows.append(OwnerYear(name=earner.name, **flows, **_shown(balance, quarantined_loss=books.quarantined)))
    return rows


def plan_years(ledger: Ledger) -> list[PlanYear]:
    rows, income = [], ledger.income_from_rent
    for year, (books, flow, balance) in enumerate(zip(ledger.years, *_scales(ledger.course), strict=True)):
        flows = {name: getattr(books, name) for name in ("rent", "expenses", "land_tax", "interest", "principal")}
        flows |= {"tax_saving": books.tax_saving, "after_tax_cash_flow": books.before_tax + books.tax_saving}
        balances = {name: getattr(books, name) for name in ("value", "debt", "cash", "net_worth")}
        balances["quarantined_loss"] = sum(each.quarantined for each in books.owners)
        rows.append(
            PlanYear(
                financial_year=ledger.course.horizon.name(year),
                income_from_rent=dollars(income[year, 0]),
                owners=_owners(ledger, year, flow, balance),
                **_shown(flow, **flows),
                **_shown(balance, **balances),
            )
        )
    return rows


def cash_years(ledger: Ledger) -> list[CashYear]:
    course, rows = ledger.course, []
    for year, (books, flow, balance) in enumerate(zip(ledger.years, *_scales(course), strict=True)):
        lumps = [each for each in course.lumps if course.horizon.index(each.day) == year]
        flows = _shown(
            flow,
            pay_after_tax=books.pay,
            living_costs=-books.living_costs,
            private_loans=-books.private_loans,
            rentals=books.before_tax + books.tax_saving,
            interest_on_cash=books.interest_on_cash,
            buying=sum(each.amount for each in lumps if each.buying),
            selling=sum(each.cash for each in books.sold),
            borrowing=sum(each.amount for each in lumps if not each.buying),
            put_against_debt=-books.put_against_debt,
        )
        rows.append(CashYear(financial_year=course.horizon.name(year), **flows, **_shown(balance, cash=books.cash)))
    return rows


def sale_result(sold: SaleBooks) -> SaleResult:
    amounts = {"price": sold.price, "selling_costs": sold.costs, "loans_repaid": sold.repaid, "tax": sold.tax}
    shown = _shown(1, net_capital_gain=sold.net_gain, cash_after_tax=sold.cash, **amounts)
    return SaleResult(name=sold.name, date=sold.day, **shown)


def years_until_no_cash(ledger: Ledger) -> Array:
    """For each path. It is the number of years where the cash lasts."""
    lasts = np.logical_and.accumulate(floats([each.within_reach for each in ledger.years]) > -0.5)
    return floats(lasts.sum(axis=0))


def ranges(ledger: Ledger, wanted: Decimal | None) -> Ranges:
    course, horizon, income = ledger.course, ledger.course.horizon, ledger.income_from_rent
    worth = np.percentile(floats([each.net_worth for each in ledger.years]), PERCENTILES, axis=1)
    incomes, shown = np.percentile(income, PERCENTILES, axis=1), worth / _scales(course)[1]
    lasts, met = years_until_no_cash(ledger), None if wanted is None else years_until_met(income, wanted)
    short = lasts[lasts < horizon.count]

    def by_percentile(name: str, amounts: Array) -> dict[str, Decimal]:
        return {f"{name}_p{level}": dollars(amount) for level, amount in zip(PERCENTILES, amounts, strict=True)}

    def year_at(years: Array | None, level: int) -> str | None:
        if years is None or not len(years):
            return None
        return horizon.name_within(int(np.percentile(years, level, method="inverted_cdf")))

    return Ranges(
        paths=len(lasts),
        basis=basis(course.given),
        chance_of_goal=None if met is None else dollars(100 * np.mean(met <= deadline(course))),
        goal_early=year_at(None if met is None else floats(met), 10),
        goal_late=year_at(None if met is None else floats(met), 90),
        chance_of_running_out=dollars(100 * len(short) / len(lasts)),
        runs_out_in=year_at(short, 50),
        years=[
            RangeYear(
                financial_year=horizon.name(year),
                **by_percentile("net_worth", shown[:, year]),
                **by_percentile("income", incomes[:, year]),
            )
            for year in range(horizon.count)
        ],
        **by_percentile("net_worth", worth[:, -1] / course.inflation_by_year_end[-1]),
    )
