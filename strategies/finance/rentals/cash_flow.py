"""What a rental costs to hold in its first year, and what tax gives back."""

from dataclasses import replace
from datetime import date
from decimal import Decimal

from pydantic import Field

from properties.formats import listed, money, percent
from properties.shapes import Money, Part, Percent
from strategies.finance.calculation import Calculation, Notes, rate_text
from strategies.finance.lending.loans import schedule
from strategies.finance.rentals.deal import Deal, read_deal
from strategies.finance.rentals.deal_inputs import DealInput, OutlookInput
from strategies.finance.rentals.projection import Running, Year, first_year, note_tax_assumptions, project, timeline
from strategies.finance.rulebook import ZERO, cents
from strategies.finance.tax.owners import OwnerTax, owner_tax
from strategies.finance.tax.tax_return import each_owner
from strategies.finance.turning_points import where_it_turns
from strategies.finance.years import days_between, financial_year, year_end, year_name, year_start

# Long enough that the first two financial years are not touched by the sale.
TWO_TAX_YEARS = 3


class Expense(Part):
    name: str
    amount: Money


class AfterTaxYear(Part):
    financial_year: str
    days: int
    cash_flow: Money
    rental_result: Money = Field(description="For tax. A loss is negative.")
    tax_saving: Money
    after_tax_cash_flow: Money
    quarantined_loss: Money = Field(description="Carried forward.")
    owners: list[OwnerTax] = Field(description="Where there are several.")


class CashFlow(Calculation):
    net_cash_flow: Money = Field(description="In the first year, before tax, after loan repayments.")
    weekly_cash_flow: Money
    gross_yield: Percent
    net_yield: Percent
    break_even_rent: Money | None = Field(description="A week, before tax.")
    annual_rent: Money = Field(description="Collected, after vacancy.")
    total_expenses: Money
    expenses: list[Expense]
    annual_interest: Money
    annual_principal: Money
    monthly_repayment: Money
    repayment_after_interest_only: Money | None
    interest_rate: Percent | None
    loan: Money
    lvr: Percent
    already_owned: bool
    duty: Money | None
    estimated_duty: Money | None = Field(description="In cash_needed, where the state is not known.")
    surcharge: Money
    lmi: Money | None
    cash_needed: Money | None = Field(description="Null if it is owned.")
    equity: Money | None = Field(description="If it is owned.")
    after_tax: list[AfterTaxYear] = Field(description="The first two financial years. Needs an income.")
    tax_saving_if_new_dwelling: list[Money] = Field(description="Each owner's, in the last of those years.")


def break_even_rent(deal: Deal, year: Running) -> Decimal | None:
    kept = deal.weeks_kept
    return cents((year.fixed_costs + year.land_tax + year.repayments) / kept) if kept >= Decimal("0.01") else None


def yields(deal: Deal, year: Running) -> tuple[Decimal, Decimal]:
    """Gross and net, on the price or today's value."""
    price = deal.value
    return cents(deal.given.weekly_rent * 52 / price * 100), cents((year.rent - year.expenses) / price * 100)


def repayments(deal: Deal) -> tuple[Decimal, Decimal | None]:
    """A month's repayments now, and once every interest-only period has ended."""
    months = [schedule(loan, loan.interest_only_years * 12 + 1) for loan in deal.loans]
    now = cents(sum((each[0].payment for each in months), ZERO))
    if not any(0 < loan.interest_only_years < loan.years for loan in deal.loans):
        return now, None
    later = (
        each[-1 if loan.interest_only_years < loan.years else 0].payment
        for each, loan in zip(months, deal.loans, strict=True)
    )
    return now, cents(sum(later, ZERO))


def owner_rows(deal: Deal, year: Year) -> list[OwnerTax]:
    return list(map(owner_tax, deal.owners, year.parts, year.taxes)) if len(deal.owners) > 1 else []


def savings_if_new(deal: Deal, year: Year) -> list[Decimal]:
    """What each owner would save on this year's loss, were it not quarantined."""
    if not year.quarantined or year.rental_result >= 0:
        return []
    return [
        owner.tax_year(part, year.period.year, False, deal.given.use).saving
        for owner, part in zip(deal.owners, year.parts, strict=True)
    ]


def describe_tax(deal: Deal, years: list[Year]) -> str:
    phrases = []
    for year in years:
        saving, when = year.tax_saving, year_name(year.period.year)
        if (year.period.first, year.period.last) != (year_start(year.period.year), year_end(year.period.year)):
            when += f" ({days_between(year.period.first, year.period.last)} days)"
        amount = f"**{money(abs(saving))}**"
        if saving and len(year.taxes) > 1:
            amount += f" ({each_owner([abs(taxed.saving) for taxed in year.taxes])})"
        effect = "saves **nothing**" if not saving else f"saves {amount}" if saving > 0 else f"adds {amount}"
        phrases.append(f"{effect} in {when}")
    text = f"On tax, it {' and '.join(phrases)}."
    if duty := years[0].duty_deducted:
        text += f" That counts the {money(duty)} of duty, which is deductible in the ACT."
    if years[-1].quarantined:
        carried = each_owner([taxed.carried.quarantined for taxed in years[-1].taxes])
        text += (
            " From 1 July 2027 a loss on an established home no longer reduces tax on other income: "
            f"it is carried forward instead ({carried} by then)."
        )
    if any(if_new := savings_if_new(deal, years[-1])):
        people = all(owner.kind == "individual" for owner in deal.owners)
        text += f" A new dwelling would save {each_owner(if_new)} on that year's loss"
        text += ", and keep the full 50% CGT discount." if people else "."
    return text


def describe_land_tax(deal: Deal, year: Running) -> str:
    if taxes := {each.state: each.tax(deal.start) for each in deal.possible_land}:
        dearest = max(taxes, key=lambda state: taxes[state])
        return (
            f" With no state, land tax is **estimated** at {money(year.land_tax)} a year, the average of the eight: "
            f"it runs from {money(min(taxes.values()))} to {money(taxes[dearest])} ({dearest})."
        )
    if not year.land_tax or deal.land is None:
        return ""
    estimate = deal.estimated_land_value
    basis = "" if estimate is None else f", on an estimated land value of {money(estimate)}"
    others = " and your other land" if basis and deal.land.others else ""
    return f" That counts {money(year.land_tax)} a year of land tax{basis}{others}."


def describe_ownership(deal: Deal) -> str:
    given, guessed = deal.given, []
    if deal.owned and deal.loans and given.loan_balance is None and not given.loans:
        guessed.append(f"{money(deal.debt)} owing")
    if deal.owned and given.current_value is None:
        guessed.append(f"a value of {money(deal.value)}")
    return f" As you own it, that is on an estimate for today: {listed(guessed)}." if guessed else ""


def _where_it_turns(deal: Deal, year: Running) -> str:
    if (land := deal.land) is None or (estimate := deal.estimated_land_value) is None:
        return ""

    def verdict(value: Decimal) -> str:
        flow = year.cash_flow + year.land_tax - land.valued_at(value).tax(deal.start)
        return "it costs you money" if flow < 0 else "it pays its way"

    return where_it_turns("the land value", estimate, verdict(estimate), verdict, deal.value)


def _tax_years(deal: Deal, notes: Notes) -> list[Year]:
    given = deal.given
    if given.taxable_income is None and not given.owners and given.owner not in ("company", "smsf"):
        return []
    if given.foreign:
        notes.warn("Tax on a foreign or temporary resident is not covered, so only before-tax figures are shown.")
        return []
    flat = OutlookInput(
        hold_years=TWO_TAX_YEARS, rent_growth_percent=ZERO, cost_growth_percent=ZERO, income_growth_percent=ZERO
    )
    if deal.owned:  # an owner's tax is for the whole of this financial year
        deal = replace(deal, start=max(deal.settlement, year_start(financial_year(deal.start))))
    years = project(timeline(deal, flat, notes), ZERO)[:2]
    note_tax_assumptions(deal, [year.period.year for year in years], notes)
    return years


def calculate_cash_flow(given: DealInput, today: date) -> CashFlow:
    notes = Notes()
    deal = read_deal(given, today, notes)
    year, tax_years = first_year(deal), _tax_years(deal, notes)
    (gross, net), (monthly, stepped_up) = yields(deal, year), repayments(deal)
    weekly, break_even = cents(year.cash_flow / 52), break_even_rent(deal, year)

    summary = (
        f"It {'costs' if weekly < 0 else 'pays'} you **{money(abs(weekly))} a week** before tax: a cash flow of "
        f"**{money(year.cash_flow)}** in the {'next' if deal.owned else 'first'} year."
        f"{describe_ownership(deal)}{describe_land_tax(deal, year)}{_where_it_turns(deal, year)} "
        f"The yield is {percent(gross)} gross and {percent(net)} net{f' on {money(deal.value)}' * deal.owned}."
    )
    if deal.interest_rate is not None:
        summary += (
            f" Repayments are {money(monthly, cents=True)} a month at {rate_text(deal.interest_rate)}, "
            f"and the year's interest is {money(year.interest)}."
        )
    if break_even is not None:
        summary += f" It breaks even at a rent of {money(break_even)} a week."
    if deal.duty is not None and not deal.owned:
        summary += f" Stamp duty is {money(deal.duty)}, and you need {money(deal.cash_needed)} in cash to buy."
    if tax_years:
        summary += f"\n\n{describe_tax(deal, tax_years)}"
    costs = {"Management": year.management, "Letting fee": year.letting, **deal.fixed_costs, "Land tax": year.land_tax}
    return CashFlow(
        summary=summary,
        findings=summary,
        net_cash_flow=year.cash_flow,
        weekly_cash_flow=weekly,
        gross_yield=gross,
        net_yield=net,
        break_even_rent=break_even,
        annual_rent=year.rent,
        total_expenses=year.expenses,
        expenses=[Expense(name=name, amount=amount) for name, amount in costs.items() if amount],
        annual_interest=year.interest,
        annual_principal=year.repayments - year.interest,
        monthly_repayment=monthly,
        repayment_after_interest_only=stepped_up,
        interest_rate=deal.interest_rate,
        loan=deal.debt,
        lvr=cents(deal.secured_debt / deal.value * 100),
        already_owned=deal.owned,
        duty=None if deal.owned else deal.duty,
        estimated_duty=None if deal.owned else deal.estimated_duty,
        surcharge=ZERO if deal.owned else deal.surcharge,
        lmi=deal.lmi,
        cash_needed=None if deal.owned else deal.cash_needed,
        equity=deal.value - deal.debt if deal.owned else None,
        after_tax=[
            AfterTaxYear(
                financial_year=year_name(each.period.year),
                days=days_between(each.period.first, each.period.last),
                cash_flow=each.running.cash_flow,
                rental_result=each.rental_result,
                tax_saving=each.tax_saving,
                after_tax_cash_flow=each.after_tax_cash_flow,
                quarantined_loss=each.quarantined,
                owners=owner_rows(deal, each),
            )
            for each in tax_years
        ],
        tax_saving_if_new_dwelling=savings_if_new(deal, tax_years[-1]) if tax_years else [],
        **notes.fields(),
    )
