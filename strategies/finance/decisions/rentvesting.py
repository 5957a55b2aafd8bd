"""Buying a home to live in, against renting one and buying either an investment or an index fund."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from pydantic import Field

from properties.formats import listed, money, percent
from properties.lib.errors import Problem
from properties.shapes import Amount, Input, Money
from properties.states import State
from strategies.finance.calculation import Notes, rate_text
from strategies.finance.decisions.equal_cash import Savings, common_cash, total
from strategies.finance.decisions.inputs import JUDGED, FinanceInput, HorizonInput, adopt, note_horizon
from strategies.finance.decisions.rental import Rental, as_purchase, tax_on_sale
from strategies.finance.decisions.verdict import Choice, Decision, Verdict, find_flip, judge, rests_on_income
from strategies.finance.fields import Dollars, GrowthRate, InterestRate, PropertyType, advanced
from strategies.finance.purchase.buying import BuyingCosts, BuyingInput, calculate_buying_costs
from strategies.finance.rentals.deal import read_deal
from strategies.finance.rentals.deal_inputs import FeaturesInput
from strategies.finance.rentals.projection import first_year, rises, timeline
from strategies.finance.rentals.selling import Flow
from strategies.finance.rulebook import ZERO, cents, rule
from strategies.finance.tax.owners import OwnerInput

HOME, RENTVEST, RENT = "Buy the home", "Rent and invest", "Rent, with an index fund"


class _Housing(Input):
    home_price: Dollars = Field(title="Price of the home")
    home_state: State = Field(title="State of the home")
    rent_paid: Amount = Field(title="Weekly rent that you would pay", description="If you rented instead.")
    first_home: bool = Field(True, title="It is a first home", json_schema_extra={"x-unset": "Yes, unless you own one"})
    purchase_price: Dollars | None = Field(None, title="Price of the investment", description="The same if left out.")
    weekly_rent: Amount | None = Field(None, title="Weekly rent from the investment")


class RentvestInput(HorizonInput, FinanceInput, FeaturesInput, _Housing):
    """The fields that do not name the home are the investment's."""

    state: State | None = Field(None, title="State of the investment")
    savings: Amount | None = Field(None, description="To check that each is within reach.")
    owners: list[OwnerInput] | None = advanced(None, "Owners", "For a couple.", max_length=2)
    home_interest_rate: InterestRate | None = advanced(None, "Home loan's rate")
    home_growth_percent: GrowthRate | None = advanced(None, "Home's growth a year", "The investment's if left out.")
    home_expenses: Amount | None = advanced(None, "Home's running costs a year")
    home_type: PropertyType = advanced("house", "Type of home")
    new_home: bool = advanced(False, "The home is new")
    regional: bool = advanced(False, "The home is outside the capital and large centres")


class Housing(Choice):
    cash_needed: Money
    duty: Money
    weekly_cost: Money = Field(description="In the first year, before tax: loan and running costs, and any rents.")
    sale_price: Money
    tax_on_sale: Money


class Rentvesting(Decision):
    first_home_help: Money = Field(description="Duty relief, grant and mortgage insurance saved, on the home.")
    renting_with_a_fund: Money = Field(description="What the same cash ends at with no property at all.")
    choices: list[Housing]


@dataclass(frozen=True)
class HomePurchase:
    costs: BuyingCosts
    help: Decimal
    first_year: Decimal
    sale_price: Decimal
    flows: list[Flow]


def _home(given: RentvestInput, today: date, notes: Notes) -> HomePurchase:
    rate = notes.fill(given, "home_interest_rate", max(ZERO, given.interest_rate - JUDGED["home_rate_discount"]))
    growth = notes.fill(given, "home_growth_percent", given.growth_percent)
    notes.check_percent("home_interest_rate", rate)
    notes.defaults(given, "first_home", "new_home", "home_type")
    buying = BuyingInput(
        state=given.home_state,
        purchase_price=given.home_price,
        deposit_percent=given.deposit_percent,
        new_dwelling=given.new_home,
        regional=given.regional,
    )
    costs = calculate_buying_costs(
        buying.model_copy(update={"buyer": "first_home" if given.first_home else "home"}), today
    )
    notes.take_warnings(costs)
    owned = as_purchase(
        HorizonInput.model_validate(given.model_dump(include=set(HorizonInput.model_fields))),
        purchase_price=given.home_price,
        weekly_rent=0,
        state=given.home_state,
        property_type=given.home_type,
        annual_expenses=given.home_expenses,
        deposit_percent=given.deposit_percent,
        interest_rate=rate,
        loan_years=given.loan_years,
        lmi=costs.lmi,
    )
    line = timeline(deal := read_deal(owned, today, Notes()), owned, Notes())
    notes.fill(given, "home_expenses", sum(deal.fixed_costs.values(), ZERO))
    price = cents(given.home_price * (1 + growth / 100) ** given.hold_years)
    flows = [(deal.settlement, costs.grant - costs.cash_needed)]
    flows += [(period.last, year.cash_flow) for period, year in zip(line.periods, line.running, strict=True)]
    flows.append((line.periods[-1].last, price - cents(price * given.selling_percent / 100) - line.balances[-1]))
    helped = (deal.duty or ZERO) - costs.duty + costs.grant + (costs.lmi_saved or ZERO)
    opening = first_year(deal)
    return HomePurchase(costs, helped, opening.fixed_costs + opening.repayments, price, flows)


def _investment(given: RentvestInput, today: date, notes: Notes) -> Rental:
    price, own = notes.fill(given, "purchase_price", given.home_price), Notes()
    if given.weekly_rent is None and not given.rent_paid:
        raise Problem("weekly_rent: give the rent that the investment would earn")
    # The home's own yield is the best guide that there is to the investment's.
    rent = notes.fill(given, "weekly_rent", Decimal(round(given.rent_paid * price / given.home_price)))
    state = notes.fill(given, "state", given.home_state)
    alike = given.purchase_price is None and "property_type" not in given.model_fields_set
    kind = {"property_type": given.home_type} if alike else {}
    rental = Rental.bought(as_purchase(given, purchase_price=price, weekly_rent=rent, state=state, **kind), today, own)
    adopt(own, given, notes)
    return rental


def _within_reach(given: RentvestInput, rows: list[Housing]) -> str:
    short = [
        f"{money(each.cash_needed - given.savings)} short for “{each.name}”"
        for each in rows
        if given.savings is not None and each.cash_needed > given.savings
    ]
    return f" With {rate_text(given.deposit_percent)} down, your savings are **{listed(short)}**." if short else ""


def _third_gap(verdict: Verdict) -> str:
    """The lead may have set the home against only one way of renting, and either may be the one asked about."""
    other = verdict.order[2] if verdict.order[0] == HOME else next(each for each in verdict.order[1:] if each != HOME)
    ahead = verdict.values[HOME] - verdict.values[other]
    return f" “{HOME}” is **{money(abs(ahead))}** {'ahead of' if ahead >= 0 else 'behind'} “{other}”."


def _home_needs(given: RentvestInput, home: HomePurchase, growth: Decimal, verdict: Verdict) -> str:
    """The home's growth at which it draws level with renting. It moves only the sale, which is the last flow."""

    def end_values(at: Decimal) -> dict[str, Decimal]:
        more = given.home_price * (1 + at / 100) ** given.hold_years - home.sale_price
        return {HOME: verdict.values[HOME] + more * (1 - given.selling_percent / 100), RENT: verdict.values[RENT]}

    flip = find_flip(end_values, growth, min(HOME, RENT, key=verdict.behind))
    return f", and beats renting with a fund above **{percent(flip.growth, 1)}**" if flip else ""


def compare_home_or_rentvest(given: RentvestInput, today: date) -> Rentvesting:
    notes = Notes()
    note_horizon(given, notes)
    notes.cite(JUDGED)
    home, rental = _home(given, today, notes), _investment(given, today, notes)
    deal, when = rental.line.deal, rental.line.periods
    savings = Savings(deal.settlement, given.hold_years, given.index_fund_percent)
    rent = [
        (period.last, -cents(given.rent_paid * 52 * period.length * rise))
        for period, rise in zip(when, rises(when, given.rent_growth_percent), strict=True)
    ]

    def flows(growth: Decimal) -> dict[str, list[Flow]]:
        return {HOME: home.flows, RENTVEST: rental.sold(growth).flows + rent, RENT: rent}

    def end_values(growth: Decimal) -> dict[str, Decimal]:
        cash = common_cash((each := flows(growth)).values())
        return {name: savings.end_value(own, cash) for name, own in each.items()}

    verdict, sold = judge(end_values, given.growth_percent), rental.sold(given.growth_percent)
    cash = common_cash(flows(given.growth_percent).values())
    owning = Housing(
        **verdict.row(HOME),
        cash_needed=home.costs.cash_needed - home.costs.grant,
        duty=home.costs.duty,
        weekly_cost=cents(home.first_year / 52),
        sale_price=home.sale_price,
        tax_on_sale=ZERO,
    )
    renting = Housing(
        **verdict.row(RENTVEST),
        cash_needed=deal.cash_needed,
        duty=deal.duty or ZERO,
        weekly_cost=cents(given.rent_paid - first_year(deal).cash_flow / 52),
        sale_price=sold.years[-1].value,
        tax_on_sale=tax_on_sale(sold),
    )
    no_property = Housing(
        **verdict.row(RENT), cash_needed=ZERO, duty=ZERO, weekly_cost=given.rent_paid, sale_price=ZERO, tax_on_sale=ZERO
    )
    rows = sorted([owning, renting, no_property], key=lambda each: each.behind_by)
    notes.cite(rule("main_residence.land"))
    notes.assume(None, "At the end", "both are sold, and the home is exempt as you lived there throughout")
    if given.first_home:
        notes.warn("Buying an investment first can forfeit first home concessions later. That cost is not counted.")
    home_growth = given.growth_percent if given.home_growth_percent is None else given.home_growth_percent
    helped = f", after {money(home.help)} of concessions" if home.help else ""
    income = rests_on_income(given, notes, verdict.order[0], compare_home_or_rentvest, today)
    summary = (
        f"{verdict.lead(savings.end, HOME)}{_third_gap(verdict)}{income} {verdict.turn('the investment')} "
        f"The home is held at {rate_text(home_growth)}{_home_needs(given, home, home_growth, verdict)}."
        f"{_within_reach(given, rows)}\n\n"
        f"The home takes {money(owning.cash_needed)} to buy{helped}, costs {money(owning.weekly_cost)} a week at "
        f"first, and is free of capital gains tax. The investment takes {money(renting.cash_needed)}, costs "
        f"{money(renting.weekly_cost)} a week with your own rent, and pays {money(renting.tax_on_sale)} of tax on its "
        "sale. Each puts what it does not spend into an index fund."
    )
    return Rentvesting(
        summary=summary,
        findings=summary,
        choices=rows,
        end_date=savings.end,
        cash_put_in=total(cash),
        first_home_help=home.help,
        renting_with_a_fund=no_property.end_value,
        **verdict.fields(),
        **notes.fields(),
    )
