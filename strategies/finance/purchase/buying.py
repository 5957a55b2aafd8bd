"""The cash that a purchase needs: deposit, duty, mortgage insurance and other costs."""

from datetime import date
from decimal import ROUND_CEILING, Decimal
from statistics import median
from typing import TypeVar

from pydantic import Field

from properties.formats import money, percent
from properties.lib.errors import Problem
from properties.shapes import Amount, Input, Money, Percent, Share
from properties.states import STATE_NAMES, State, StateCode
from strategies.finance.calculation import Calculation, Notes, rate_text
from strategies.finance.fields import Buyer, Day, Dollars, Use, advanced
from strategies.finance.purchase.duty import (
    check_price,
    duty_relief,
    flag_off_the_plan,
    foreign_surcharge,
    relief_sentences,
    transfer_duty,
)
from strategies.finance.purchase.first_home import deposit_scheme, first_home_grant
from strategies.finance.purchase.home_duty import Purchase
from strategies.finance.purchase.registration import registration_fees
from strategies.finance.rulebook import CENT, DEFAULTS, ZERO, cents, rule

Terms = TypeVar("Terms", bound=Input)
COMMERCIAL = rule("ventures.defaults")


def mortgage_insurance(
    loan: Decimal, value: Decimal, state: StateCode | None, on: date, notes: Notes | None = None
) -> Decimal | None:
    """The premium with its duty, or None where the LVR is above anything that insurers quote for."""
    card = rule("lending.mortgage_insurance", on)
    # Less a cent, so that a loan rounded up to whole cents does not tip into the next band.
    lvr = ((loan - CENT) / value * 100).to_integral_value(ROUND_CEILING)
    if lvr <= card["free_to_lvr"]:
        return ZERO
    if (rates := card.figures["premiums"].get(str(int(lvr)))) is None:
        return None
    limits = card.figures["loans_up_to"]
    rate: Decimal = next((rate for limit, rate in zip(limits, rates, strict=True) if loan <= limit), rates[-1])
    duty = rule("lending.insurance_duty", on)[state] if state else ZERO
    if notes:
        notes.rule("lending.mortgage_insurance", on)
        notes.rule("lending.insurance_duty", on)
        notes.warn("Mortgage insurance is indicative, from one lender's card. Investors often pay more: get a quote.")
        if loan > limits[-1]:
            notes.warn(f"No mortgage insurance rates are held for loans over {money(limits[-1])}; it may cost more.")
    return cents(loan * rate / 100 * (1 + duty / 100))


def usual_buying_costs(state: StateCode | None, price: Decimal, on: date, mortgage: bool = True) -> Decimal:
    """Legal fees and inspections, and registration where the state is known."""
    return DEFAULTS["buying_costs"] + (registration_fees(state, price, on, mortgage) if state else ZERO)


def typical_duty(price: Decimal, on: date, use: Use = "residential", foreign: bool = False) -> Decimal:
    """The middle of the states' and territories', with any surcharge, to the nearest $100."""
    duties = (
        transfer_duty(state, price, on, use) + (foreign_surcharge(state, price, on, use) if foreign else ZERO)
        for state in STATE_NAMES
    )
    return round(median(duties), -2) // 1


def with_commercial_terms(given: Terms, notes: Notes) -> Terms:
    """A commercial lender wants a larger deposit and a higher rate than the defaults, which are a dwelling's."""
    labels = {"deposit_percent": "Deposit, for commercial property", "interest_rate": "Commercial interest rate"}
    left_out = (labels.keys() & type(given).model_fields.keys()) - given.model_fields_set
    usual = {name: notes.cite(COMMERCIAL)[f"commercial_{name}"] for name in sorted(left_out)}
    for name, value in usual.items():
        notes.assume(name, labels[name], value, "percent")
    return given.model_copy(update=usual)


def dearest_state(price: Decimal, on: date, use: Use = "residential") -> StateCode:
    return max(
        STATE_NAMES, key=lambda state: transfer_duty(state, price, on, use) + registration_fees(state, price, on)
    )


class BuyingInput(Input):
    state: State
    purchase_price: Dollars = Field(title="Purchase price")
    deposit_percent: Share = Field(DEFAULTS["deposit_percent"], title="Deposit")
    buyer: Buyer = Field("investor", description="A home is one to live in.")
    new_dwelling: bool = Field(False, title="New dwelling")
    vacant_land: bool = Field(False, title="Vacant land")
    buying_costs: Amount | None = Field(
        None, title="Other buying costs", description="Legal fees, inspections, registration."
    )
    savings: Amount | None = Field(None, description="To see what is left over.")
    lmi_added_to_loan: bool = Field(False, title="Add mortgage insurance to the loan")
    deposit: Amount | None = advanced(None, "Deposit in dollars", "In place of deposit_percent.")
    lmi: Amount | None = advanced(None, "Quoted mortgage insurance")
    buyers_agent_percent: Share = advanced(ZERO, "Buyer's agent fee")
    borrowing_costs: Amount = advanced(ZERO, "Loan fees")
    contract_date: Day | None = advanced(None, "Contract date")
    use: Use = advanced("residential", "Use")
    foreign: bool = advanced(False, "Foreign buyer")
    deposit_scheme: bool = advanced(True, "Use the 5% Deposit Scheme", "For a first home.")
    regional: bool = advanced(False, "Outside the capital and large centres", "For that scheme's price cap.")
    single_parent: bool = advanced(False, "Single parent", "That scheme then needs a 2% deposit.")


class BuyingCosts(Calculation):
    cash_needed: Money = Field(description="By settlement, the deposit included.")
    deposit: Money
    duty: Money
    surcharge: Money
    lmi: Money = Field(description="With its duty.")
    lmi_paid_in_cash: Money
    other_costs: Money
    registration_fees: Money = Field(description="Part of other_costs.")
    concession: str | None
    lmi_saved: Money | None = Field(description="By the 5% Deposit Scheme, where it was used and can be priced.")
    grant: Money = Field(description="First Home Owner Grant. Not taken off cash_needed.")
    total_costs: Money = Field(description="Everything but the price.")
    loan: Money
    lvr: Percent
    savings_left: Money | None


def _guarantee(given: BuyingInput, purchase: Purchase, deposit: Decimal, notes: Notes) -> tuple[bool, str]:
    """Whether the 5% Deposit Scheme stands in for mortgage insurance, and a sentence about it."""
    if given.buyer != "first_home" or given.foreign or not given.deposit_scheme or given.lmi is not None:
        return False, ""
    price = given.purchase_price
    insured = mortgage_insurance(price - deposit, price, given.state, purchase.on) != 0
    if not insured and given.model_fields_set & {"deposit", "deposit_percent"}:
        return False, ""
    scheme = deposit_scheme(purchase, given.regional, given.single_parent, notes)
    if refusal := scheme.refusal(price, deposit):
        return False, refusal if insured else ""
    where = ""
    if price > scheme.regional_cap:
        notes.defaults(given, "regional")
        where = f" Outside the capital and large regional centres, it stops at {money(scheme.regional_cap)}."
    if given.vacant_land:
        where += f" The land and building together must be within {money(scheme.cap)}."
    if not insured:
        return False, (
            f"The 5% Deposit Scheme would let you buy with {rate_text(scheme.least_percent)} down, or "
            f"{money(price * scheme.least_percent / 100)}, and no mortgage insurance.{where}"
        )
    notes.defaults(given, "deposit_scheme")
    return True, f"There is no mortgage insurance under the 5% Deposit Scheme, through a lender that offers it.{where}"


def calculate_buying_costs(given: BuyingInput, today: date) -> BuyingCosts:
    notes = Notes()
    if given.use == "commercial" and given.deposit is None:
        given = with_commercial_terms(given, notes)
    price, on = given.purchase_price, notes.fill(given, "contract_date", today)
    notes.defaults(given, *(["deposit_percent"] if given.deposit is None else []), "use", "foreign")
    notes.defaults(given, "borrowing_costs", "buyers_agent_percent")
    notes.check_percent("deposit_percent", given.deposit_percent)
    check_price("purchase_price", price, notes)
    deposit = cents(price * given.deposit_percent / 100) if given.deposit is None else given.deposit
    if deposit > price:
        raise Problem("deposit: cannot be more than purchase_price")
    loan = price - deposit
    purchase = Purchase(given.state, price, on, given.buyer, given.new_dwelling, given.vacant_land, given.foreign)
    general = transfer_duty(given.state, price, on, given.use, notes)
    relief = duty_relief(purchase, given.use, general, notes)
    duty = relief.duty
    grant, about_grant = first_home_grant(purchase, notes)
    surcharge = foreign_surcharge(given.state, price, on, given.use, notes) if given.foreign else ZERO
    lmi = given.lmi
    if given.use == "commercial":
        notes.warn("GST may be payable unless it is sold as a going concern.")
        lmi = lmi or ZERO
    else:
        notes.defaults(given, "buyer", *(["new_dwelling", "vacant_land"] if given.buyer == "first_home" else []))
        if duty and given.new_dwelling:
            flag_off_the_plan(given.state, on, notes)
    guaranteed, about_scheme = _guarantee(given, purchase, deposit, notes)
    lmi_saved = None
    if guaranteed:
        lmi, lmi_saved = ZERO, mortgage_insurance(loan, price, given.state, on)
    if lmi is None:
        lmi = mortgage_insurance(loan, price, given.state, on, notes)
    if lmi is None:
        field = "deposit_percent" if given.deposit is None else "deposit"
        unpriced = "no mortgage insurance rates are held for a deposit under 5%. Give a quote as lmi."
        raise Problem(f"{field}: {unpriced} {about_scheme}".strip())
    if lmi:
        notes.defaults(given, "lmi_added_to_loan")
    lmi_in_cash = ZERO if given.lmi_added_to_loan else lmi
    fees = registration_fees(given.state, price, on, loan > 0, notes)
    costs = notes.fill(given, "buying_costs", usual_buying_costs(given.state, price, on, loan > 0))
    if costs < fees:
        notes.warn(f"Other buying costs of {money(costs)} do not cover registration, which is about {money(fees)}.")
    other = cents(costs + given.borrowing_costs + price * given.buyers_agent_percent / 100)
    cash, loan = deposit + duty + surcharge + other + lmi_in_cash, loan + lmi - lmi_in_cash
    left = None if given.savings is None else given.savings - cash

    parts = [f"a {money(deposit)} deposit", f"{money(duty)} of duty" if duty else "no duty"]
    parts += [f"a {money(surcharge)} foreign surcharge"] if surcharge else []
    parts += [f"about {money(lmi)} of mortgage insurance"] if lmi_in_cash else []
    registering = f", of which {money(fees)} is registration" if costs >= fees else ""
    summary = (
        f"You need **{money(cash)}** in cash to buy at {money(price)} in {given.state}: {', '.join(parts)} and "
        f"{money(other)} of other costs{registering}. The loan is {money(loan)}"
    )
    summary += f", including about {money(lmi)} of mortgage insurance." if lmi != lmi_in_cash else "."
    if left is not None:
        summary += (
            f" That leaves {money(left)} of your savings." if left >= 0 else f" You are **{money(-left)} short**."
        )
    summary += f" The LVR is {percent(loan / price * 100, 1)}." if loan else ""
    if given.buyer != "investor":
        if grant:
            about_grant += f" If it is paid at settlement, you need {money(max(ZERO, cash - grant))} of your own."
        summary += "\n\n" + " ".join(filter(None, [relief_sentences(relief, general), about_scheme, about_grant]))
    return BuyingCosts(
        summary=summary,
        findings=summary,
        cash_needed=cash,
        deposit=deposit,
        duty=duty,
        surcharge=surcharge,
        lmi=lmi,
        lmi_paid_in_cash=lmi_in_cash,
        other_costs=other,
        registration_fees=min(fees, costs),
        concession=relief.concession,
        lmi_saved=lmi_saved,
        grant=grant,
        total_costs=duty + surcharge + lmi + other,
        loan=loan,
        lvr=cents(loan / price * 100),
        savings_left=left,
        **notes.fields(),
    )
