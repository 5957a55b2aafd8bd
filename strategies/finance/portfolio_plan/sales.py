"""A sale in a plan, and the tax on it, by the same rules as the capital gains calculator."""

from dataclasses import replace
from datetime import date
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np

from properties.lib.errors import Problem
from strategies.finance.calculation import Notes
from strategies.finance.capital_gains.cgt import note_unsettled_law, read_sale
from strategies.finance.capital_gains.cgt_shapes import DatedSale, PeriodInput
from strategies.finance.capital_gains.gains import DISCOUNT, REFORM_DAY, Sale
from strategies.finance.capital_gains.home_sale import home_exemption
from strategies.finance.household.selling import cgt_input
from strategies.finance.household.shapes import Household, OwnedProperty
from strategies.finance.portfolio_plan.assets import Asset
from strategies.finance.portfolio_plan.course import Course
from strategies.finance.portfolio_plan.horizon import DAY, Array, dollars, floats
from strategies.finance.portfolio_plan.taxes import Taxpayer
from strategies.finance.rentals.selling import owner_gain
from strategies.finance.rulebook import ONE, ZERO
from strategies.finance.tax.income_tax import Carried, TaxYear
from strategies.finance.tax.owners import Owner


class Disposal(NamedTuple):
    asset: Asset
    sale: Sale | None  # None where it is exempt
    taxable_part: Decimal


def _with_moves(asset: Asset) -> dict[str, Any]:
    record, start = asset.record, asset.horizon.first
    past = [each for each in record.lived_in if each.last and each.last < start]
    since = next((each.first for each in record.lived_in if each not in past), None)
    was_home = record.use == "home"
    spans = [(since if was_home and not at else first, last) for at, (first, last) in enumerate(asset.lived)]
    lived = past + [PeriodInput.model_validate({"from": first, "to": min(last, asset.last)}) for first, last in spans]
    let, value = record.first_rented, record.value_when_first_rented
    home_at_first = was_home or (not asset.deal.owned and asset.lived[0][0] == asset.first)
    if let is None and home_at_first and asset.lived[0][1] < asset.last:
        let = asset.lived[0][1] + DAY
        value = dollars(asset.value_on(let))
    elif let is None and not home_at_first:
        let = past[0].last + DAY if past and past[0].last else record.contract_date
    use = "home" if asset.is_home_on(asset.last) else "rental"
    return {"use": use, "lived_in": lived, "first_rented": let, "value_when_first_rented": value}


def _as_sold(asset: Asset) -> OwnedProperty:
    """Its record as it will stand on the day of the sale."""
    known = _with_moves(asset) if asset.moved else {}
    if not asset.deal.owned:
        before = max(0, asset.horizon.index(REFORM_DAY))
        claimed, values = asset.yearly.depreciation, asset.yearly.value[:before]
        known["capital_works_claimed"] = dollars(claimed[:before].sum())
        known["later_capital_works_claimed"] = dollars(claimed[before:].sum())
        at_reform = dollars(values[-1]) if values.any() else asset.deal.value
        known["value_1_july_2027"] = asset.record.value_1_july_2027 or at_reform
    return asset.record.model_copy(update=known)


def _has_another_home(asset: Asset, assets: list[Asset], left: date) -> bool:
    spans = [(first, min(last, each.last)) for each in assets if each is not asset for first, last in each.lived]
    return any((first < asset.last or first == asset.horizon.first) and last > left for first, last in spans)


def read_disposal(asset: Asset, course: Course, notes: Notes) -> Disposal:
    record, today, price = (
        _as_sold(asset),
        course.horizon.first,
        dollars(asset.yearly.value[course.horizon.index(asset.last)]),
    )
    absence = asset.sale.absence_rule if asset.sale else None
    if absence is None:
        absence = not _has_another_home(asset, course.assets, record.first_rented or asset.last)
    proceeds = price * (1 - asset.outlook.selling_percent / 100)
    try:
        known = cgt_input(record, Household(), price, proceeds, asset.last, today, asset.notes, absence)
        if known.always_home:
            return Disposal(asset, None, ZERO)
        fields: dict[str, Any] = dict(known) | {"inflation_percent": asset.outlook.inflation_percent}
        given = DatedSale.model_construct(**fields)
        kinds = [each.kind for each in asset.deal.owners]
        home = home_exemption(given, given.purchase_date, asset.last, kinds, Notes())
        if home and not absence:
            notes.assume(None, f"The absence rule ({asset.name})", "is not used, as only one home can be exempt")
        if home and not home.taxable_days:
            return Disposal(asset, None, ZERO)
        sale = read_sale(given, home, asset.last >= REFORM_DAY, asset.notes)
    except Problem as problem:
        raise Problem(f"{asset.sale_field}: cannot work out the tax on selling “{asset.name}”. {problem}") from problem
    notes.cite(DISCOUNT)
    if asset.last >= REFORM_DAY:
        note_unsettled_law(sale, None, notes)
    return Disposal(asset, sale, home.taxable_part if home else ONE)


def tax_on_sale(
    disposal: Disposal, payer: Taxpayer, seller: Owner, moved: Array, moved_at_reform: Array
) -> tuple[Array, Array]:
    """One owner's net gain and tax on each path. The gain joins their income, and uses up their losses."""
    sale, choice = disposal.sale, getattr(disposal.asset.deal.given, "choose_indexation", None)
    if sale is None:
        return np.zeros_like(moved), np.zeros_like(moved)
    owner = replace(seller, share=seller.share * disposal.taxable_part)

    def on_path(price: float, reform: float, *amounts: float) -> list[Decimal]:
        taxable, quarantined, tax_loss, capital_losses = map(dollars, amounts)
        own = replace(sale, proceeds=sale.proceeds * Decimal(price), reform_value=sale.reform_value * Decimal(reform))
        year = TaxYear(taxable, ZERO, ZERO, Carried(quarantined, tax_loss))
        taxed = owner_gain(own, replace(owner, capital_losses=capital_losses), year, choice)
        return [taxed.gain.net, taxed.tax, taxed.gain.quarantined_used, taxed.gain.capital_losses_left]

    paths = floats([moved, moved_at_reform, payer.taxable, payer.quarantined, payer.tax_loss, payer.capital_losses])
    net, tax, used, payer.capital_losses = floats([on_path(*each) for each in paths.T.tolist()]).T
    payer.quarantined = payer.quarantined - used
    payer.taxable = payer.taxable + np.maximum(0, net - payer.tax_loss)
    payer.tax_loss = np.maximum(0, payer.tax_loss - net)
    return net, tax
