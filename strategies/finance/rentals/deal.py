"""A rental with every default settled: what it costs to buy, how it is financed and what it costs to run."""

from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

from properties.formats import money, percent, rounded
from properties.lib.errors import Problem
from strategies.finance.calculation import Notes, rate_text
from strategies.finance.lending.loans import LoanInput
from strategies.finance.purchase.buying import (
    mortgage_insurance,
    typical_duty,
    usual_buying_costs,
    with_commercial_terms,
)
from strategies.finance.purchase.duty import check_price, flag_off_the_plan, foreign_surcharge, transfer_duty
from strategies.finance.rentals.deal_inputs import DealInput
from strategies.finance.rentals.financing import read_loans
from strategies.finance.rentals.running_costs import Land, average_tax, fixed_costs, land_in_each_state, taxed_land
from strategies.finance.rulebook import DEFAULTS, ONE, ZERO, cents, rule
from strategies.finance.tax.depreciation import act_duty_is_deductible
from strategies.finance.tax.income_tax import BUDGET_NIGHT, is_affected
from strategies.finance.tax.owners import Owner, OwnerInput, read_owners
from strategies.finance.years import financial_year, year_start

SETTLEMENT_DAYS = 30
SMSF_BORROWING_ENDED = rule("ventures.smsf_borrowing").starts


@dataclass(frozen=True)
class Deal:
    given: DealInput
    contract: date
    settlement: date
    owned: bool  # already, so that nothing is being bought
    start: date  # of any projection: settlement, or today if it is owned
    value: Decimal  # on that day
    owners: list[Owner]
    loans: list[LoanInput]
    secured_debt: Decimal  # against this property
    duty: Decimal | None  # unknown without a state
    estimated_duty: Decimal | None  # which then stands in for it
    surcharge: Decimal
    buying_costs: Decimal
    lmi: Decimal | None  # unknown above the rate card
    fixed_costs: dict[str, Decimal]  # a year's, apart from management, letting and land tax
    letting_weeks: Decimal
    land: Land | None
    possible_land: list[Land]  # in each state, which stands in for it where the state is not known

    @property
    def debt(self) -> Decimal:
        return sum((loan.amount for loan in self.loans), ZERO)

    @property
    def interest_rate(self) -> Decimal | None:
        """The average over all the loans."""
        if not self.loans:
            return None
        return rounded(sum((loan.amount * loan.interest_rate for loan in self.loans), ZERO) / self.debt, 3)

    @property
    def offset(self) -> Decimal:
        return sum((loan.offset_balance for loan in self.loans), ZERO)

    @property
    def new_plant(self) -> Decimal:
        """Plant that is new in an established property was bought by the owner, on top of the price."""
        given = self.given
        return sum((item.cost for item in given.plant if item.second_hand is False and not given.new_dwelling), ZERO)

    @property
    def outlay(self) -> Decimal:
        duty = (self.duty or self.estimated_duty or ZERO) + self.surcharge
        return self.given.purchase_price + duty + self.buying_costs + self.new_plant

    @property
    def deductible_duty(self) -> Decimal:
        return self.duty if self.duty and act_duty_is_deductible(self.given.state) else ZERO

    @property
    def cost_base(self) -> Decimal:
        return self.outlay - self.deductible_duty

    @property
    def borrowing_costs(self) -> Decimal:
        return (self.lmi or ZERO) + self.given.borrowing_costs

    @property
    def cash_needed(self) -> Decimal:
        return ZERO if self.owned else self.outlay + self.borrowing_costs - self.debt

    @cached_property
    def affected(self) -> bool:
        given = self.given
        return is_affected(self.contract, given.new_dwelling, given.use, given.before_budget_night)

    @property
    def weeks_kept(self) -> Decimal:
        """Weeks of rent that reach the owner each year, after vacancy and the agent."""
        return (52 - self.given.vacancy_weeks) * (1 - self.given.management_percent / 100) - self.letting_weeks

    @property
    def estimated_land_value(self) -> Decimal | None:
        return self.land.parcel.value if self.land and self.given.land_value is None else None

    def land_tax(self, on: date, growth: Decimal = ONE) -> Decimal:
        """What this property adds to the owners' bills for a year."""
        if self.possible_land:
            return average_tax(self.possible_land, on, growth)
        return self.land.tax(on, growth) if self.land else cents((self.given.land_tax or ZERO) * growth)


def _owners(given: DealInput, notes: Notes) -> list[Owner]:
    if given.owners:
        return read_owners(given.owners, notes)
    income = given.taxable_income
    if income is None:
        income = ZERO if given.owner in ("company", "smsf") else DEFAULTS["taxable_income"]
    return read_owners([OwnerInput(taxable_income=income, owner=given.owner)], notes)


class _Dates(NamedTuple):
    contract: date
    settlement: date
    owned: bool


def is_owned(given: DealInput, today: date) -> bool:
    """Unless told, it is if it has a balance or a value today, or was bought before the last financial year."""
    if given.already_owned is not None:
        return given.already_owned
    bought = given.settlement_date or given.contract_date
    of_today = given.loan_balance is not None or given.current_value is not None
    return of_today or (bought is not None and bought < year_start(financial_year(today) - 1))


def _dates(given: DealInput, today: date, notes: Notes) -> _Dates:
    owned, bought = is_owned(given, today), given.settlement_date or given.contract_date
    of_today = [name for name in ("loan_balance", "current_value") if getattr(given, name) is not None]
    if owned:
        notes.fill(given, "already_owned", True)
    if of_today and not owned:
        raise Problem(f"{of_today[0]}: it is for a property that you own, but already_owned is off")
    if owned and bought is None:
        before = min(today, BUDGET_NIGHT - timedelta(days=1))
        notes.assume("contract_date", "Taken to keep negative gearing, as it was bought by", before)
        return _Dates(before, before, True)
    if owned and bought and bought > today:
        raise Problem("already_owned: its contract or settlement date is in the future")
    contract = notes.fill(given, "contract_date", min(today, given.settlement_date or today))
    settlement = given.settlement_date or contract + timedelta(days=SETTLEMENT_DAYS)
    if settlement < contract:
        raise Problem("settlement_date: cannot be before contract_date")
    return _Dates(contract, min(settlement, today) if owned else settlement, owned)


def _value_today(given: DealInput, years_owned: int, notes: Notes) -> Decimal:
    if given.current_value is not None or not years_owned:
        return Decimal(notes.fill(given, "current_value", given.purchase_price))
    growth = DEFAULTS["growth_percent"]
    value = max(ONE, round(given.purchase_price * (1 + growth / 100) ** years_owned, -3) // 1)
    notes.assume("current_value", f"Value today, estimated at {rate_text(growth)} growth a year", value, "money")
    return value


def _check_units(given: DealInput, value: Decimal, notes: Notes) -> None:
    if given.interest_only_years and not given.interest_only and "interest_only" in given.model_fields_set:
        notes.prompt(
            "interest_only is off, but interest_only_years was given, and was used.",
            in_a_report="The interest-only years listed were used.",
        )
    check_price("purchase_price", given.purchase_price, notes)
    notes.check_percent("management_percent", given.management_percent)
    gross = given.weekly_rent * 52 / value * 100
    if gross > 15:
        notes.prompt(
            f"A weekly rent of {money(given.weekly_rent)} is a yield of {percent(gross, 0)}. "
            "Is that a monthly or yearly figure?",
            in_a_report=f"The rent is taken as {money(given.weekly_rent)} a week, which is unusually high.",
        )


def _duties(given: DealInput, on: date, notes: Notes) -> tuple[Decimal | None, Decimal | None, Decimal]:
    """The duty, its stand-in where there is no state, and any foreign surcharge."""
    price, state = given.purchase_price, given.state
    if state is None:
        estimate = typical_duty(price, on, given.use, given.foreign)
        notes.assume(None, "Stamp duty, estimated as the middle of the states'", estimate, "money")
        notes.prompt(
            "Stamp duty is an estimate: give the state.",
            in_a_report="Stamp duty is an estimate, as the state is not known.",
        )
        return None, estimate, ZERO
    duty = transfer_duty(state, price, on, given.use, notes)
    surcharge = foreign_surcharge(state, price, on, given.use, notes) if given.foreign else ZERO
    if given.new_dwelling:
        flag_off_the_plan(state, on, notes)
    return duty, None, surcharge


def _mortgage_insurance(given: DealInput, secured: Decimal, on: date, notes: Notes) -> Decimal | None:
    if given.lmi is not None or given.use == "commercial":
        return given.lmi or ZERO
    lmi = mortgage_insurance(secured, given.purchase_price, given.state, on, notes)
    if lmi is None:
        notes.warn("The loan is over 95% of the price, which needs other security. No mortgage insurance is included.")
    return lmi


def _check_funding(deal: Deal, notes: Notes) -> None:
    given = deal.given
    in_a_fund = any(owner.kind == "smsf" for owner in deal.owners)
    if in_a_fund and deal.loans and given.use == "residential" and deal.contract >= SMSF_BORROWING_ENDED:
        notes.warn("Since 10 August 2026 an SMSF cannot take a new loan to buy a dwelling. This loan is not allowed.")
    if deal.new_plant:
        notes.assume(None, "New plant, bought at settlement on top of the price", deal.new_plant, "money")
    if (over := -deal.cash_needed) > given.purchase_price / 10:
        raise Problem(f"loans: they come to {money(over)} more than the purchase and its costs")
    if over > 0:
        notes.prompt(
            f"The loans exceed the purchase and its costs by {money(over)}. Check that amount's use.",
            in_a_report=f"The loans exceed the purchase and its costs by {money(over)}.",
        )


def read_deal(given: DealInput, today: date, notes: Notes) -> Deal:
    if given.use == "commercial" and not given.loans:
        given = with_commercial_terms(given, notes)
    if "interest_rate" not in given.model_fields_set and given.deposit_percent < 100:
        notes.rule("lending.defaults", today)
    contract, settlement, owned = _dates(given, today, notes)
    years_owned = int((today - settlement).days / 365.25) if owned else None
    value = given.purchase_price if years_owned is None else _value_today(given, years_owned, notes)
    _check_units(given, value, notes)
    owners, start = _owners(given, notes), today if owned else settlement
    loans, secured = read_loans(given, years_owned, notes)
    notes.defaults(given, "vacancy_weeks", "management_percent")

    buying = Notes() if owned else notes  # what an owner once paid matters only to a sale
    usual = usual_buying_costs(given.state, given.purchase_price, contract, secured > 0)
    costs = buying.fill(given, "buying_costs", usual)
    duty, estimated_duty, surcharge = _duties(given, contract, buying)
    lmi = given.lmi or ZERO if owned else _mortgage_insurance(given, secured, contract, notes)
    if lmi and loans and not owned:
        notes.defaults(given, "lmi_added_to_loan")
        if given.lmi_added_to_loan:
            loans[0], secured = loans[0].model_copy(update={"amount": loans[0].amount + lmi}), secured + lmi
    deal = Deal(
        given=given,
        contract=contract,
        settlement=settlement,
        owned=owned,
        start=start,
        value=value,
        owners=owners,
        loans=loans,
        secured_debt=secured,
        duty=duty,
        estimated_duty=estimated_duty,
        surcharge=surcharge,
        buying_costs=costs,
        lmi=lmi,
        fixed_costs=fixed_costs(given, value, notes),
        letting_weeks=given.letting_weeks if given.annual_expenses is None else ZERO,
        land=taxed_land(given, value, owners, start, notes),
        possible_land=land_in_each_state(given, value, owners, start, notes),
    )
    _check_funding(deal, notes)
    return deal
