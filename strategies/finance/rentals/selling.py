"""The sale that ends a projection, and the return on the whole investment."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal
from typing import NamedTuple

import pyxirr

from strategies.finance.calculation import Notes
from strategies.finance.capital_gains import gains
from strategies.finance.capital_gains.gains import REFORM_DAY, Gain, Sale
from strategies.finance.rentals.projection import Timeline, Year, rises
from strategies.finance.rulebook import ONE, ZERO, cents
from strategies.finance.tax.income_tax import Carried, TaxYear
from strategies.finance.tax.owners import Owner, split
from strategies.finance.years import financial_year

Flow = tuple[date, Decimal]


def rate_of_return(flows: Sequence[Flow]) -> tuple[Decimal | None, str | None]:
    """The yearly IRR in per cent, as a spreadsheet's XIRR gives it; or None and the reason."""
    amounts = [float(amount) for _, amount in flows]
    if min(amounts) >= 0:
        return None, "No cash is ever put in, so there is no rate of return."
    if max(amounts) <= 0:
        return None, "No cash ever comes back, so there is no rate of return."
    rate = pyxirr.xirr([day for day, _ in flows], amounts, silent=True)
    if rate is None or not -1 <= rate < 1e6:
        return None, "No single rate of return fits these cash flows."
    return cents(Decimal(rate * 100)), None


class OwnerGain(NamedTuple):
    gain: Gain
    tax: Decimal  # with the top-up
    top_up: Decimal


class AsTaxed(NamedTuple):
    price: Decimal
    sale: Sale
    taxable_part: Decimal = ONE  # of its gain, for a former home
    as_a_home: str = ""  # that exemption, in words


class SaleHistory(NamedTuple):
    """A saved property's, which says more about the tax on its sale than a deal's inputs can."""

    sale_on: Callable[[Timeline, date, Decimal, Notes], AsTaxed]  # a day, for a price
    so_far: Decimal  # its result for tax, from 1 July until today


class HeldAndSold(NamedTuple):
    years: list[Year]
    sale: Sale
    taxable_part: Decimal
    selling_costs: Decimal
    gains: list[OwnerGain]
    cash_from_sale: Decimal  # after the loans and the tax
    flows: list[Flow]  # at the start, then at the end of each financial year

    @property
    def profit(self) -> Decimal:
        return sum((amount for _, amount in self.flows), ZERO)


def owner_gain(sale: Sale, owner: Owner, taxed: TaxYear, choose_indexation: bool | None) -> OwnerGain:
    """A new dwelling's owner takes whichever method costs less, unless told which."""
    free_to_choose = choose_indexation is None and sale.new_dwelling
    options = []
    for choice in (False, True) if free_to_choose else (bool(choose_indexation),):
        gain = gains.capital_gain(
            sale, owner.kind, owner.share, owner.capital_losses, taxed.carried.quarantined, choice
        )
        tax, top_up = gains.tax_on_gain(gain, taxed.taxable_income, sale.sold, owner.kind, taxed.carried.tax_loss)
        beyond = owner.on_top(taxed.taxable_income, gain.net, financial_year(sale.sold)).tax
        options.append(OwnerGain(gain, tax + top_up + beyond, top_up))
    return min(options, key=lambda option: option.tax)


def _sale(line: Timeline, years: list[Year], sold: date, price: Decimal, reform_value: Decimal | None) -> Sale:
    deal, before = line.deal, [year for year in years if year.period.last < REFORM_DAY]
    claimed = line.claims.earlier_depreciation | {year.period.last: year.depreciation for year in years}
    earlier_claims = sum((amount for day, amount in claimed.items() if day < REFORM_DAY), ZERO)
    if reform_value is None and deal.owned and deal.contract < REFORM_DAY < deal.start:
        days = ((day - deal.contract).days for day in (REFORM_DAY, deal.start))
        reform_value = gains.estimated_reform_value(deal.given.purchase_price, deal.value, *days)
    return Sale(
        deal.contract,
        sold,
        cost_base=deal.cost_base - earlier_claims,
        proceeds=price - cents(price * line.outlook.selling_percent / 100),
        reform_value=reform_value or (before[-1].value if before else deal.value),
        factor=gains.index_factor(line.outlook.inflation_percent, deal.contract, sold),
        later_claims=sum(claimed.values(), ZERO) - earlier_claims,
        residential=deal.given.use == "residential",
        new_dwelling=deal.given.new_dwelling,
    )


def _as_taxed(line: Timeline, years: list[Year], reform_value: Decimal | None, history: SaleHistory | None) -> AsTaxed:
    """At the end of these years, or today if there are none."""
    sold, price = (years[-1].period.last, years[-1].value) if years else (line.deal.start, line.deal.value)
    if history:
        return history.sale_on(line, sold, price, Notes())
    return AsTaxed(price, _sale(line, years, sold, price, reform_value))


def _taxed(sold: AsTaxed, owner: Owner, year: TaxYear, choose_indexation: bool | None) -> OwnerGain:
    taxed = owner_gain(sold.sale, replace(owner, share=owner.share * sold.taxable_part), year, choose_indexation)
    return taxed if sold.taxable_part else taxed._replace(gain=taxed.gain._replace(method="exempt"))


def stake(
    line: Timeline,
    reform_value: Decimal | None = None,
    choose_indexation: bool | None = None,
    history: SaleHistory | None = None,
) -> Decimal:
    """The cash to buy. An owner's stake is the cash that a sale today would leave, which keeping it gives up."""
    deal = line.deal
    if not deal.owned:
        return deal.cash_needed
    sold, tax = _as_taxed(line, [], reform_value, history), ZERO
    for owner, part in zip(deal.owners, split(history.so_far if history else ZERO, deal.owners), strict=True):
        carried = Carried(owner.quarantined_losses)
        year = owner.tax_year(part, financial_year(deal.start), deal.affected, deal.given.use, carried, ONE)
        tax += _taxed(sold, owner, year, choose_indexation).tax
    return sold.sale.proceeds - deal.debt - tax


def sell(
    line: Timeline,
    years: list[Year],
    reform_value: Decimal | None = None,
    choose_indexation: bool | None = None,
    history: SaleHistory | None = None,
) -> HeldAndSold:
    """Sell on the last day of the hold. Money in an offset counts as invested, and comes back at the sale."""
    deal, last = line.deal, years[-1]
    sold = _as_taxed(line, years, reform_value, history)
    owners = [each.grown(rises(line.periods, line.outlook.income_growth_percent)[-1]) for each in deal.owners]
    taxed = [_taxed(sold, owner, year, choose_indexation) for owner, year in zip(owners, last.taxes, strict=True)]
    cash = sold.sale.proceeds - last.balance - sum((each.tax for each in taxed), ZERO)
    flows = [(deal.start, -stake(line, reform_value, choose_indexation, history) - deal.offset)]
    flows += [(year.period.last, year.after_tax_cash_flow) for year in years[:-1]]
    flows.append((last.period.last, last.after_tax_cash_flow + cash + deal.offset))
    return HeldAndSold(years, sold.sale, sold.taxable_part, last.value - sold.sale.proceeds, taxed, cash, flows)


def index_fund(flows: Sequence[Flow], return_percent: Decimal) -> tuple[Decimal, Decimal]:
    """End wealth if all that is put in went into a fund instead; and from the property, reinvesting what it pays."""
    growth, end = 1 + float(return_percent) / 100, flows[-1][0]
    grown = [amount * Decimal(growth ** ((end - day).days / 365)) for day, amount in flows]
    return cents(-sum((each for each in grown if each < 0), ZERO)), cents(
        sum((each for each in grown if each > 0), ZERO)
    )
