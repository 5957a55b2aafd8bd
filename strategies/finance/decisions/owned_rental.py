"""One rental that is already owned: its years from today, and its sale on any day."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from decimal import Decimal
from typing import Literal, NamedTuple

from strategies.finance.calculation import Notes
from strategies.finance.capital_gains.cgt import read_sale
from strategies.finance.capital_gains.cgt_shapes import DatedSale
from strategies.finance.capital_gains.gains import REFORM_DAY, Sale
from strategies.finance.capital_gains.home_sale import explain_exemption, home_exemption
from strategies.finance.fields import Use
from strategies.finance.household.selling import cgt_input
from strategies.finance.household.shapes import Household, OwnedProperty
from strategies.finance.rentals.deal import Deal
from strategies.finance.rentals.deal_inputs import OutlookInput
from strategies.finance.rentals.projection import Period, Timeline, periods, timeline
from strategies.finance.rentals.running_costs import Land
from strategies.finance.rentals.selling import AsTaxed, OwnerGain, owner_gain
from strategies.finance.rulebook import ZERO, cents
from strategies.finance.tax.depreciation import capital_works
from strategies.finance.tax.income_tax import TaxYear
from strategies.finance.tax.joint_land_tax import Parcel
from strategies.finance.tax.owners import Owner
from strategies.finance.years import days_between

NOBODY = Household()  # the owners' own figures are brought to each sale, as they stand in its year


class TaxedOwner(NamedTuple):
    owner: Owner
    income: Decimal  # taxable, in that year and before the gain
    taxed: OwnerGain


class SaleOfOne(NamedTuple):
    price: Decimal
    sale: Sale
    repaid: Decimal  # less what the offset accounts held
    sellers: list[TaxedOwner]

    @property
    def tax(self) -> Decimal:
        return sum((each.taxed.tax for each in self.sellers), ZERO)

    @property
    def cash(self) -> Decimal:
        return self.sale.proceeds - self.repaid - self.tax


def _cut_short(when: list[Period], day: date) -> list[Period]:
    *before, last = (each for each in when if each.first <= day)
    length = last.length * days_between(last.first, day) / days_between(last.first, last.last)
    return [*before, last._replace(last=day, length=length, elapsed=last.elapsed - last.length + length)]


def grown_value(value: Decimal, growth: Decimal, today: date, day: date) -> Decimal:
    if day <= today:
        return value
    years = _cut_short(periods(today, day.year - today.year + 1), day)[-1].elapsed
    return cents(value * (1 + growth / 100) ** years)


def taxed_sale(
    holding: OwnedProperty,
    price: Decimal,
    day: date,
    today: date,
    outlook: OutlookInput,
    absence_rule: bool,
    notes: Notes,
) -> AsTaxed:
    proceeds = price - cents(price * outlook.selling_percent / 100)
    read = cgt_input(holding, NOBODY, price, proceeds, day, today, notes, absence_rule)
    given = DatedSale.model_construct(**vars(read))
    given.inflation_percent = outlook.inflation_percent
    home = home_exemption(given, given.purchase_date, day, [each.kind for each in holding.shares()], notes)
    sale = read_sale(given, home, day >= REFORM_DAY, notes)
    if home is None:
        return AsTaxed(price, sale)
    return AsTaxed(price, sale, home.taxable_part, explain_exemption(given, home, sale.gain))


@dataclass(frozen=True)
class OwnedRental:
    holding: OwnedProperty
    title: list[Owner]
    deal: Deal  # as if bought today for its value, with the loans that paid for it
    outlook: OutlookInput
    pool: Literal["affected", "excepted", "other"]  # as `rental_tax` names them
    land_value: Decimal
    possible_land: list[Land]  # in each state, where its own is not known
    building: tuple[Decimal, date] | None  # what it cost, and when it was finished
    so_far: Decimal  # its result for tax, from 1 July until today
    absence_rule: bool
    _lines: dict[date, Timeline] = field(default_factory=dict)
    _sales: dict[tuple[date, Decimal], AsTaxed] = field(default_factory=dict)

    @property
    def purchase_is_known(self) -> bool:
        return bool(self.holding.purchase_price and self.holding.contract_date)

    def until(self, day: date) -> Timeline:
        if day not in self._lines:
            when = _cut_short(periods(self.deal.start, self.outlook.hold_years), day)
            line = timeline(self.deal, self.outlook, Notes(), when)
            if self.building:
                cost, finished = self.building
                works = capital_works(cost, finished, finished, [(each.first, each.last) for each in when])
                line = replace(line, claims=line.claims._replace(capital_works=works))
            self._lines[day] = line
        return self._lines[day]

    def parcel(self, risen: Decimal) -> Parcel:
        use: Use = "commercial" if self.pool == "other" else "residential"
        return Parcel(self.land_value * risen, self.title, self.holding.perth_metro, use)

    def as_taxed(self, day: date, growth: Decimal, notes: Notes) -> AsTaxed:
        today = self.deal.start
        price = grown_value(self.holding.value, growth, today, day)
        return taxed_sale(self.holding, price, day, today, self.outlook, self.absence_rule, notes)

    def sell(self, day: date, growth: Decimal, people: Mapping[str, Owner], taxes: Mapping[str, TaxYear]) -> SaleOfOne:
        if (day, growth) not in self._sales:
            self._sales[day, growth] = self.as_taxed(day, growth, Notes())
        price, sale, part, _ = self._sales[day, growth]
        sellers = []
        for holder in self.title:
            person, year = people[holder.name.casefold()], taxes[holder.name.casefold()]
            taxed = owner_gain(sale, replace(person, share=holder.share * part), year, None)
            sellers.append(TaxedOwner(holder, year.taxable_income, taxed))
        owing = self.deal.debt if day == self.deal.start else self.until(day).balances[-1]
        return SaleOfOne(price, sale, owing - self.deal.offset, sellers)
