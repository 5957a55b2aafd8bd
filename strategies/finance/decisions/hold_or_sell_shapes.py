"""What the hold-or-sell comparison takes and gives."""

from datetime import date
from typing import ClassVar

from pydantic import Field

from properties.shapes import Amount, Input, Money, Part, Percent
from strategies.finance.decisions.inputs import HorizonInput
from strategies.finance.decisions.verdict import Choice, Decision
from strategies.finance.fields import Day, InterestRate, advanced
from strategies.finance.household.shapes import OwnedProperty
from strategies.finance.portfolio.inputs import MOST_HOLDINGS
from strategies.finance.rulebook import DEFAULTS
from strategies.finance.tax.owners import OwnerInput


class _Question(Input):
    holding: str | None = Field(None, max_length=120, title="Only this one", description="A property's name.")
    sale_date: Day | None = Field(None, title="Contract date of the sale", description="Today if left out.")
    missing_rent: Amount | None = Field(
        None, title="Weekly rent, if none is saved", description="Of the one rental that has none. It is not saved."
    )


class HoldOrSellInput(HorizonInput, _Question):
    taxable_income: Amount | None = Field(None, title="Taxable income", description="Before any rent, for one owner.")
    holdings: list[OwnedProperty] = Field(
        [], max_length=MOST_HOLDINGS, title="Properties", description="With the home. The saved ones if left out."
    )
    owners: list[OwnerInput] | None = advanced(
        None, "Owners", "Each name on a title, with its income before any rent.", max_length=20
    )
    home_loan: Amount | None = advanced(None, "Home loan", "In place of the home's saved loans. 0 for none.")
    home_interest_rate: InterestRate | None = advanced(None, "Home loan's rate")
    interest_rate: InterestRate = advanced(
        DEFAULTS["interest_rate"], "Interest rate", "For a loan without its own, and after a fixed rate."
    )
    absence_rule: bool | None = advanced(None, "Use the six-year absence rule", "Off where you own another home.")


class Ranked(Part):
    name: str
    ahead_if_sold: Money = Field(description="Against keeping it, at the end. Negative where keeping is better.")
    equity_tied_up: Money = Field(description="The cash that selling frees, after costs, loans and tax.")
    return_on_equity: Percent | None = Field(description="A year, after tax, from keeping it. Null with no equity.")
    cash_flow: Money = Field(description="What it adds after tax in the first whole year, with the others' land tax.")
    keep_above_percent: Percent | None = Field(description="The yearly growth above which keeping it is better.")
    grandfathering_worth: Money = Field(description="At the end, of losses that are not quarantined. A sale ends it.")


class SaleOnADay(Part):
    name: str
    sale_date: date
    sale_price: Money
    selling_costs: Money
    loans_repaid: Money = Field(description="Less what was in their offset accounts.")
    tax_on_sale: Money
    cash_freed: Money
    ahead_if_sold: Money


class OwnersTax(Part):
    name: str
    owner: str
    share_percent: Percent
    cost_base: Money = Field(description="This share, less capital works claimed and before any indexation.")
    net_capital_gain: Money
    capital_losses_left: Money
    other_income: Money = Field(description="Taxable income that year, with the rents.")
    tax_on_sale: Money


class AsHeld(Part):
    name: str
    owned_by: str
    contract_date: date | None
    purchase_price: Money | None
    value: Money
    owing: Money = Field(description="On the loans that paid for it.")
    weekly_rent: Money
    rental_losses: str = Field(description="Whether they reduce other income from 1 July 2027.")


class HoldOrSell(Decision):
    sale_date: date
    proceeds_earn_percent: Percent = Field(description="A year after tax, at first.")
    ranking: list[Ranked] = Field(description="The first is the one to sell first.")
    sale_dates: list[SaleOnADay]
    owners: list[OwnersTax] = Field(description="For a sale on sale_date.")
    choices: list[Choice]
    rentals: list[AsHeld]

    long_tables: ClassVar[tuple[str, ...]] = ("by_growth", "owners", "rentals")
