"""What selling a stored holding would cost in tax, owner by owner, and the cash that would be left."""

from datetime import date
from decimal import Decimal
from typing import Any

from pydantic import Field

from properties.formats import listed, money, rounded
from properties.lib.errors import Problem
from properties.shapes import Amount, Input, Money, Part, Percent
from strategies.finance.calculation import Calculation, Notes
from strategies.finance.capital_gains.cgt import calculate_cgt
from strategies.finance.capital_gains.cgt_shapes import Cgt, CgtInput
from strategies.finance.capital_gains.gains import REFORM_DAY
from strategies.finance.decisions.former_homes import claims_absence, first_let, former_homes
from strategies.finance.decisions.owned_rental import grown_value
from strategies.finance.decisions.year_of_sale import year_of_sale
from strategies.finance.fields import Day, Dollars, GrowthRate, advanced
from strategies.finance.household.rents import NetRent
from strategies.finance.household.selling import LoansAtSale, cgt_input, loans_at_sale
from strategies.finance.household.shapes import CostRecord, Household, OwnedProperty
from strategies.finance.rulebook import DEFAULTS, ZERO, cents
from strategies.finance.tax.income_tax import Carried
from strategies.finance.tax.owners import OwnerInput
from strategies.holdings.household import household_of
from strategies.holdings.models import Holding

_LOSSES = "Rental losses carried to the sale, estimated"


class OwnersIncome(Input):
    name: str = Field(max_length=60, description="As on the title.")
    taxable_income: Amount | None = Field(None, description="In the year of the sale, before the gain.")


class SaleInput(Input):
    holding: str = Field(max_length=120, description="Its name in the portfolio.")
    sale_price: Dollars | None = Field(None, description="Its saved value, grown to the sale, if left out.")
    sale_date: Day | None = Field(None, title="Contract date of the sale")
    selling_percent: Percent = Field(DEFAULTS["selling_percent"], ge=0, le=20, title="Selling costs")
    owners: list[OwnersIncome] = Field([], title="Incomes", description="In place of those saved.", max_length=10)
    taxable_income: Amount | None = advanced(None, "Taxable income", "For one owner: the first who has none saved.")
    growth_percent: GrowthRate = advanced(DEFAULTS["growth_percent"], "Price growth a year")
    inflation_percent: Percent = advanced(DEFAULTS["inflation_percent"], "Inflation", ge=0, le=30)
    buying_costs: Amount | None = advanced(None, "Duty and other buying costs", "Those that are not saved with it.")
    capital_works_claimed: Amount | None = advanced(None, "Capital works claimed", "In all, by the sale.")
    construction_cost: Amount | None = advanced(None, "Original construction cost")
    absence_rule: bool | None = advanced(None, "Use the six-year absence rule", "If left out: unless you own a home.")
    income_support: bool = advanced(False, "Each owner receives Age Pension, JobSeeker or a like payment")


class OwnersGain(Part):
    name: str
    share_percent: Percent
    net_capital_gain: Money
    losses_used: Money
    tax: Money | None


class SaleEstimate(Calculation):
    tax: Money | None = Field(description="Needs each owner's taxable income.")
    division_293: Money | None = Field(None, title="Division 293 tax", description="Not part of tax.")
    medicare_levy_surcharge: Money | None = Field(None, description="Not part of tax.")
    total_tax: Money | None = Field(None, description="With those two.")
    net_capital_gain: Money
    cash_after_tax: Money | None
    sale_price: Money
    selling_costs: Money
    loans_repaid: Money = Field(description="Those that it secures.")
    loans_elsewhere: Money = Field(ZERO, description="They paid for it, and another property secures them.")
    cash_after_all_loans: Money | None = None
    purchase_price: Money | None = Field(None, description="With the next three, null for a present or former home.")
    costs_added: Money | None = Field(None, title="Buying costs and improvements")
    capital_works: Money | None = Field(None, title="Capital works claimed")
    cost_base: Money | None = None
    exempt_gain: Money | None = Field(None, description="As a home.")
    value_1_july_2027: Money | None = None
    study_loan_repayment: Money | None = Field(None, description="Added by the gain. It is not a tax.")
    owners: list[OwnersGain]


def _as_given(held: OwnedProperty, given: SaleInput, sold: date) -> OwnedProperty:
    """With the user's figures in place of estimates. Claims are taken to have been spread evenly."""
    changes: dict[str, Any] = given.model_dump(include={"construction_cost"}, exclude_none=True)
    if bought := held.contract_date:
        if given.buying_costs is not None:
            costs = CostRecord(description="Duty", incurred_on=bought, amount=given.buying_costs)
            changes["cost_items"] = [*held.cost_items, costs]
        if (claimed := given.capital_works_claimed) is not None:
            first = min(sold, held.first_rented or bought)
            later = cents(claimed * max(0, (sold - max(first, REFORM_DAY)).days) / max(1, (sold - first).days))
            changes |= {"capital_works_claimed": claimed - later, "later_capital_works_claimed": later}
    return held.model_copy(update=changes)


def _with_incomes(
    owners: list[OwnerInput], given: SaleInput, household: Household, rents: dict[str, NetRent], notes: Notes
) -> list[OwnerInput]:
    """An income that is given is the whole of it. A saved one gains the year's net rent."""
    incomes, names = {}, [each.name for each in owners]
    for row in given.owners:
        if not (person := household.person(row.name)) or person.name not in names:
            raise Problem(f"owners: name only those on its title, who are {listed([str(name) for name in names])}")
        if row.taxable_income is not None:
            incomes[person.name] = row.taxable_income
    if given.taxable_income is not None and (rest := [each for each in owners if each.name not in incomes]):
        first = min(rest, key=lambda each: (each.taxable_income is not None, each.name != household.you.name))
        incomes[str(first.name)] = given.taxable_income
        if len(owners) > 1:
            notes.assume(None, "The taxable income given", f"is for {first.name}")
    filled = []
    for each in owners:
        changes = {"taxable_income": incomes.get(str(each.name), each.taxable_income)}
        if each.name not in incomes and each.taxable_income is not None:
            rent = rents.get(str(each.name).casefold(), NetRent())
            income = max(ZERO, each.taxable_income + rent.commercial)
            changes = {"taxable_income": income, "other_net_rent": rent.dwellings}
            whose = f"Taxable income of {each.name}" if len(owners) > 1 else "Taxable income"
            whose += ", with rent" if any(rent) else ""
            notes.assume(None if len(owners) > 1 else "taxable_income", whose, income + rent.dwellings, "money")
        filled.append(each.model_copy(update=changes))
    return filled


def _losses(owners: list[OwnerInput], projected: dict[str, Carried], notes: Notes) -> list[Carried]:
    losses = [projected.get(str(each.name).casefold(), Carried(each.quarantined_losses)) for each in owners]
    if (total := sum(map(sum, losses))) != sum(each.quarantined_losses for each in owners):
        notes.assume(None, _LOSSES, rounded(Decimal(total)), "money")
    return losses


def _price(held: OwnedProperty, given: SaleInput, today: date, sold: date, notes: Notes) -> Decimal:
    value = held.value
    if given.sale_price is None and sold > today:
        notes.defaults(given, "growth_percent")
        value = max(Decimal(1), rounded(grown_value(value, given.growth_percent, today, sold)))
    price: Decimal = notes.fill(given, "sale_price", value)
    return price


def _each_owner(gain: Cgt, held: OwnedProperty, tax: Decimal | None) -> list[OwnersGain]:
    if gain.owners:
        return [
            OwnersGain(
                **each.model_dump(include={"name", "share_percent", "net_capital_gain", "losses_used"}),
                tax=each.tax if each.net_capital_gain else ZERO,
            )
            for each in gain.owners
        ]
    losses = gain.losses_used + gain.quarantined_losses_used
    return [
        OwnersGain(
            name=each.name,
            share_percent=cents(each.share * 100),
            net_capital_gain=gain.net_capital_gain,
            losses_used=losses,
            tax=tax,
        )
        for each in held.shares()
    ]


def _cost_base(whole: CgtInput, gain: Cgt) -> dict[str, Any]:
    if whole.cost_base is None or whole.purchase_price is None or whole.sale_proceeds is None:
        return {}
    if gain.capital_gain is None or whole.always_home or whole.former_home or whole.lived_in:
        return {}
    costs = whole.cost_base - whole.purchase_price + sum(each.cost for each in whole.improvements)
    base = whole.sale_proceeds - gain.capital_gain
    claimed = whole.purchase_price + costs - base
    return {"purchase_price": whole.purchase_price, "costs_added": costs, "capital_works": claimed, "cost_base": base}


def _cash_in_words(cash: Decimal, loans: LoansAtSale) -> str:
    after = "after selling costs" + (" and the loans it secures" if loans.secured else "")
    said = f" That leaves **{money(cash)}** {after}." if cash >= 0 else f" You are **{money(-cash)} short** {after}."
    if loans.elsewhere:
        left = cash - loans.elsewhere
        said += (
            f" Repaying that other debt too would leave {money(left) if left >= 0 else f'you {money(-left)} short'}."
        )
    return said


def _estimates_in_words(notes: Notes) -> str:
    costs, works = (notes.assumptions.get(name) for name in ("buying_costs", "capital_works_claimed"))
    counted = [f"{costs.text} of buying costs"] if costs else []
    counted += [f"{works.text} of capital works claimed"] if works and works.value else []
    said = f" The gain counts an estimated {listed(counted)}." if counted else ""
    if works and not works.value:
        said += " Any capital works claimed would add to it, but neither they nor the year built are saved."
    return said


def _held(holding: Holding, household: Household) -> OwnedProperty:
    return next(each for each in household.holdings if each.name == holding.name)


def opening_input(holding: Holding) -> dict[str, Any]:
    """For a form: a row for each owner's income."""
    return {"owners": [{"name": each.name} for each in _held(holding, household_of(holding.client)).owners]}


def sale_of(holding: Holding, given: SaleInput, today: date) -> SaleEstimate:
    household, notes = household_of(holding.client), Notes()
    sold = notes.fill(given, "sale_date", today)
    held = _as_given(saved := _held(holding, household), given, sold)
    price = _price(held, given, today, sold, notes)
    notes.defaults(given, "selling_percent")
    selling = cents(price * given.selling_percent / 100)
    if first_let(held):
        absence = claims_absence(given, former_homes(household.holdings), bool(household.home), notes)
    else:
        absence = given.absence_rule is not False
    whole = cgt_input(held, household, price, price - selling, sold, today, notes, absence)
    about_incomes, owners = Notes(), whole.owners or []
    outlook = given.model_dump(include={"growth_percent", "inflation_percent"})
    then = year_of_sale(household.holdings, saved, owners, sold, today, outlook)
    losses = _losses(owners, then.carried, notes)
    changes = given.model_dump(include={"inflation_percent", "income_support"}, exclude_unset=True)
    changes["owners"] = [
        each.model_copy(update={"quarantined_losses": carried.quarantined})
        for each, carried in zip(
            _with_incomes(owners, given, household, then.rents, about_incomes), losses, strict=True
        )
    ]
    gain = calculate_cgt(whole.model_copy(update=changes), today, [each.tax_loss for each in losses])
    net, loans = gain.net_capital_gain, loans_at_sale(held, household, today, sold, notes)
    tax, total = (gain.tax, gain.total_tax) if net else (ZERO, ZERO)
    cash = None if total is None else price - selling - loans.secured - total

    if net:
        notes.assumptions |= about_incomes.assumptions
    for each in gain.assumptions:
        own = each if each.field in SaleInput.model_fields else each.model_copy(update={"field": None})
        notes.assumptions.setdefault(each.field or each.label, own)
    notes.take_warnings(gain)
    about_loans, lost = "", notes.assumptions.get(_LOSSES)
    if loans.elsewhere:
        about_loans = (
            f" Another {money(loans.elsewhere)} that paid for it is secured on another property. It is still owed "
            "after the sale, and its interest is then seldom deductible."
        )
    rest = (
        (_estimates_in_words(notes) if net else "")
        + (f" Rental losses carried to the sale are estimated at {lost.text}." if lost and lost.value else "")
        + about_loans
        + ("" if cash is None else _cash_in_words(cash, loans))
    )
    opening, noted = f"On a sale for {money(price)}: ", notes.fields()
    noted["sources"] = list({each.title: each for each in [*gain.sources, *noted["sources"]]}.values())
    return SaleEstimate(
        summary=f"{opening}{gain.summary[0].lower()}{gain.summary[1:]}{rest}",
        findings=f"{opening}{gain.findings[0].lower()}{gain.findings[1:]}{rest}",
        tax=tax,
        division_293=gain.division_293,
        medicare_levy_surcharge=gain.medicare_levy_surcharge,
        total_tax=total,
        net_capital_gain=net,
        cash_after_tax=cash,
        sale_price=price,
        selling_costs=selling,
        loans_repaid=loans.secured,
        loans_elsewhere=loans.elsewhere,
        cash_after_all_loans=None if cash is None else cash - loans.elsewhere,
        exempt_gain=gain.exempt_gain,
        value_1_july_2027=gain.value_1_july_2027,
        study_loan_repayment=gain.study_loan_repayment,
        owners=_each_owner(gain, held, tax),
        **_cost_base(whole, gain),
        **noted,
    )
