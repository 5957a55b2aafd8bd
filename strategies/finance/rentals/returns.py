"""The return on a rental held for some years and then sold, after tax and every cost."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import date
from decimal import Decimal
from functools import partial

from properties.formats import money, percent
from properties.lib.errors import Problem
from strategies.finance.calculation import Assumption, Notes, rate_text
from strategies.finance.capital_gains.cgt import note_unsettled_law
from strategies.finance.capital_gains.gains import DISCOUNT
from strategies.finance.rentals.cash_flow import (
    break_even_rent,
    describe_land_tax,
    describe_ownership,
    describe_tax,
    owner_rows,
    yields,
)
from strategies.finance.rentals.deal import Deal, read_deal
from strategies.finance.rentals.projection import (
    Timeline,
    Year,
    describe_income,
    first_year,
    note_tax_assumptions,
    project,
    timeline,
    with_growth,
)
from strategies.finance.rentals.return_shapes import (
    GrowthCase,
    IndexFund,
    OwnerSale,
    Roi,
    RoiInput,
    RoiYear,
    SaleFigures,
)
from strategies.finance.rentals.selling import HeldAndSold, SaleHistory, index_fund, rate_of_return, sell, stake
from strategies.finance.rulebook import ZERO, cents
from strategies.finance.turning_points import where_it_turns
from strategies.finance.years import days_between, year_name

__all__ = [
    "GrowthCase",
    "IndexFund",
    "OwnerSale",
    "Roi",
    "RoiInput",
    "RoiYear",
    "SaleFigures",
    "calculate_roi",
    "first_positive_year",
    "work_out_return",
]

ESTIMATED = {"land_value": "the land value", "construction_cost": "the construction cost"}


def first_positive_year(years: list[Year]) -> str | None:
    found = None
    for year in reversed(years):
        if year.after_tax_cash_flow <= 0:
            break
        found = year_name(year.period.year)
    return found


def _row(deal: Deal, year: Year) -> RoiYear:
    running, period = year.running, year.period
    return RoiYear(
        financial_year=year_name(period.year),
        end_date=period.last,
        days=days_between(period.first, period.last),
        rent=running.rent,
        expenses=running.expenses,
        land_tax=running.land_tax,
        interest=running.interest,
        principal=running.repayments - running.interest,
        cash_flow=running.cash_flow,
        depreciation=year.depreciation,
        borrowing_costs=year.borrowing_costs,
        duty_deducted=year.duty_deducted or None,
        rental_result=year.rental_result,
        tax_saving=year.tax_saving,
        after_tax_cash_flow=year.after_tax_cash_flow,
        quarantined_loss=year.quarantined,
        value=year.value,
        loan_balance=year.balance,
        equity=year.value - year.balance,
        owners=owner_rows(deal, year),
    )


def _sale_figures(deal: Deal, outcome: HeldAndSold) -> SaleFigures:
    last, sale, taxed = outcome.years[-1], outcome.sale, outcome.gains
    used = sum((each.gain.quarantined_used for each in taxed), ZERO)
    return SaleFigures(
        date=sale.sold,
        price=last.value,
        selling_costs=outcome.selling_costs,
        loan_repaid=last.balance,
        cost_base=sale.proceeds - sale.gain,
        capital_gain=sale.gain,
        exempt_gain=cents(sale.gain * (1 - outcome.taxable_part)) if outcome.taxable_part < 1 else None,
        quarantined_losses_used=used,
        quarantined_losses_left=last.quarantined - used,
        net_capital_gain=sum((each.gain.net for each in taxed), ZERO),
        minimum_tax_top_up=sum((each.top_up for each in taxed), ZERO),
        tax=sum((each.tax for each in taxed), ZERO),
        cash_after_tax=outcome.cash_from_sale,
        owners=[
            OwnerSale(name=owner.name, method=each.gain.method, net_capital_gain=each.gain.net, tax=each.tax)
            for owner, each in zip(deal.owners, taxed, strict=True)
        ],
    )


def _note_outlook(given: RoiInput, deal: Deal, outcome: HeldAndSold, history: SaleHistory | None, notes: Notes) -> None:
    notes.defaults(given, "hold_years", "growth_percent", "rent_growth_percent", "inflation_percent")
    notes.fill(given, "cost_growth_percent", given.inflation_percent)
    notes.defaults(given, "income_growth_percent", "selling_percent", "growth_spread", "index_fund_percent")
    for name in ("growth_percent", "rent_growth_percent", "inflation_percent"):
        notes.check_percent(name, getattr(given, name), Decimal("0.2"))
    first, last = outcome.years[0].period, outcome.years[-1].period
    note_tax_assumptions(deal, [first.year, last.year], notes)
    if deal.land:
        deal.land.noted_tax(last.first, outcome.years[-1].value / deal.value, notes)
    notes.cite(DISCOUNT)
    if deal.owned and not history:
        paid = deal.outlay - given.purchase_price - deal.new_plant
        notes.assume(None, "Duty and costs when bought, at today's rates", paid, "money")
        notes.assume(None, "Main residence exemption", "none, as it is taken never to have been your home")
    methods = {each.gain.method for each in outcome.gains}
    if methods & {"split", "indexed"}:
        note_unsettled_law(outcome.sale, sum((each.top_up for each in outcome.gains), ZERO), notes)
    if "split" in methods and not history:
        notes.fill(given, "value_1_july_2027", outcome.sale.reform_value)
    if outcome.taxable_part and outcome.sale.later_claims and any(year.quarantined for year in outcome.years):
        notes.assume(None, "Depreciation that was quarantined", "still lowers the cost base (not confirmed)")


def _describe_sale(given: RoiInput, sale: SaleFigures, as_a_home: str) -> str:
    text = f"The property sells for {money(sale.price)}, with {money(sale.tax)} of capital gains tax. {as_a_home}"
    text = text.strip()
    methods = {each.method for each in sale.owners}
    if not methods & {"split", "indexed"}:
        return text + (" The discount applies to the whole gain." if "discount" in methods and not as_a_home else "")
    if given.new_dwelling and given.use == "residential":
        return (
            text
            + " A new dwelling may keep the full 50% discount, but indexation is used here"
            + ("." if given.choose_indexation else " because it costs less.")
        )
    return text + " Growth from 1 July 2027 is indexed for inflation and gets no 50% discount."


def estimates_in(given: RoiInput, assumptions: Iterable[Assumption]) -> Iterator[tuple[str, Decimal, Decimal]]:
    """Each estimated input of a deal, its value, and the most that it could be."""
    for each in assumptions:
        if each.field in ESTIMATED and each.unit == "money":
            estimate = Decimal(str(each.value))
            yield each.field, estimate, max(estimate, given.purchase_price)


def _verdict(given: RoiInput, outcome: HeldAndSold) -> str:
    fund, kept = index_fund(outcome.flows, given.index_fund_percent)
    if outcome.profit < 0:
        return "it makes a loss"
    return "it beats the index fund" if kept >= fund else "it makes a profit, but less than the index fund"


def _verdict_at(given: RoiInput, line: Timeline, history: SaleHistory | None, field: str, value: Decimal) -> str:
    deal = line.deal
    if field == "land_value" and deal.land:
        line = replace(line, deal=replace(deal, land=deal.land.valued_at(value)))
    else:
        line = timeline(replace(deal, given=deal.given.model_copy(update={field: value})), given, Notes())
    years = project(line, given.growth_percent)
    return _verdict(given, sell(line, years, given.value_1_july_2027, given.choose_indexation, history))


def _turns_on_income(
    given: RoiInput, base: HeldAndSold, history: SaleHistory | None, income: Decimal, today: date
) -> str:
    def verdict(tried: Decimal) -> str:
        deal = read_deal(given.model_copy(update={"taxable_income": tried}), today, Notes())
        line = timeline(deal, given, Notes())
        years = project(line, given.growth_percent)
        return _verdict(given, sell(line, years, given.value_1_july_2027, given.choose_indexation, history))

    return where_it_turns("your income", income, _verdict(given, base), verdict)


def calculate_roi(given: RoiInput, today: date, test_estimates: bool = True) -> Roi:
    return work_out_return(given, today, Notes(), None, test_estimates)


def work_out_return(
    given: RoiInput, today: date, notes: Notes, history: SaleHistory | None, test_estimates: bool = True
) -> Roi:
    deal = read_deal(given, today, notes)
    if deal.owned and given.contract_date is None and given.settlement_date is None:
        raise Problem("contract_date: give the date and price that you bought it at, as the tax on a sale needs both")
    line, opening = timeline(deal, given, notes), first_year(deal)
    growths = {
        name: given.growth_percent + side * given.growth_spread
        for name, side in (("Low", -1), ("Base", 0), ("High", 1))
    }
    years, choices = project(line, given.growth_percent), (given.value_1_july_2027, given.choose_indexation, history)
    outcomes = {
        name: sell(line, years if name == "Base" else with_growth(line, years, growth), *choices)
        for name, growth in growths.items()
    }
    returns = {name: rate_of_return(each.flows) for name, each in outcomes.items()}
    base, (irr, reason) = outcomes["Base"], returns["Base"]
    _note_outlook(given, deal, base, history, notes)
    as_a_home = ""
    if history:  # the last sale's notes replace those of today's
        history.sale_on(line, deal.start, deal.value, notes)
        as_a_home = history.sale_on(line, base.sale.sold, base.years[-1].value, notes).as_a_home
    fund, kept = index_fund(base.flows, given.index_fund_percent)
    sale, positive, (gross, net) = _sale_figures(deal, base), first_positive_year(base.years), yields(deal, opening)
    put_in = stake(line, *choices)
    invested = put_in + deal.offset
    start = "that a sale today would leave you" if deal.owned else "at the start"
    turns = "".join(
        where_it_turns(
            ESTIMATED[field], estimate, _verdict(given, base), partial(_verdict_at, given, line, history, field), most
        )
        for field, estimate, most in estimates_in(given, notes.assumptions.values() if test_estimates else ())
    )
    if (income := describe_income(notes.assumptions.values())) and test_estimates:
        turns += _turns_on_income(given, base, history, deal.owners[0].income, today)

    held = f"Held {given.hold_years} {'more ' * deal.owned}year{'s' * (given.hold_years > 1)}"
    held += f" at {rate_text(given.growth_percent)} growth"
    result = f"a {'profit' if base.profit >= 0 else 'loss'} of **{money(abs(base.profit))}**"
    summary = (
        f"{held}, it makes {result} after tax. {reason}"
        if irr is None
        else f"{held}, it returns **{percent(irr)} a year** after tax, {result} from {money(invested)} {start}."
    )
    low, high = (
        f"{money(outcomes[name].profit) if returns[name][0] is None else percent(returns[name][0])} "
        f"at {rate_text(growths[name])}"
        for name in ("Low", "High")
    )
    summary += (
        f"{income} Growth is an assumption: the result is {low} growth, and {high}. The base case ends with "
        f"{money(abs(kept - fund))} "
        f"{'more' if kept >= fund else 'less'} than the same cash in an index fund earning "
        f"{rate_text(given.index_fund_percent)} after tax."
        f"{describe_ownership(deal)}{describe_land_tax(deal, opening)}{turns}\n\n"
        f"{f'Cash flow is positive from {positive}.' if positive else 'It still needs your cash in the last year.'} "
        f"{describe_tax(deal, base.years[:2])}\n\n{_describe_sale(given, sale, as_a_home)}"
    )
    return Roi(
        summary=summary,
        findings=summary,
        irr=irr,
        irr_reason=reason,
        profit=base.profit,
        already_owned=deal.owned,
        cash_needed=put_in,
        total_after_tax_cash_flow=sum((year.after_tax_cash_flow for year in base.years), ZERO),
        total_tax_saving=sum((year.tax_saving for year in base.years), ZERO),
        cash_on_cash=cents(opening.cash_flow / invested * 100) if invested >= 1 else None,
        gross_yield=gross,
        net_yield=net,
        annual_interest=opening.interest,
        net_cash_flow=opening.cash_flow,
        break_even_rent=break_even_rent(deal, opening),
        first_positive_year=positive,
        duty=None if deal.owned else deal.duty,
        estimated_duty=None if deal.owned else deal.estimated_duty,
        lmi=deal.lmi,
        loan=deal.debt,
        sale=sale,
        cases=[
            GrowthCase(
                name=name,
                growth_percent=growths[name],
                sale_price=each.years[-1].value,
                profit=each.profit,
                irr=returns[name][0],
            )
            for name, each in outcomes.items()
        ],
        index_fund=IndexFund(
            return_percent=given.index_fund_percent, fund_value=fund, property_value=kept, property_ahead_by=kept - fund
        ),
        years=[_row(deal, year) for year in base.years],
        **notes.fields(),
    )
