"""What a person's family, health cover, study loan and super do to their tax."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import NamedTuple

from properties.shapes import Amount, Input
from strategies.finance.calculation import Notes
from strategies.finance.fields import SignedAmount, advanced
from strategies.finance.rulebook import ZERO, cents, rule
from strategies.finance.tax.income_tax import medicare_levy
from strategies.finance.tax.study_loan_and_surcharge import surcharge_percent
from strategies.finance.years import year_start

DIVISION_293 = rule("income_tax.division_293")
LEVY = rule("income_tax.medicare").figures
SUPER_GUARANTEE = rule("income_tax.super_guarantee")
CONTRIBUTIONS_CAP = rule("income_tax.concessional_contributions")["cap"]


class PersonInput(Input):
    study_loan: Amount = advanced(ZERO, "Study loan (HELP) balance")
    hospital_cover: bool | None = advanced(None, "Private hospital cover")
    partner_income: Amount | None = advanced(None, "Partner's taxable income")
    children: int = advanced(0, "Dependent children", ge=0, le=20)
    couple: bool = advanced(True, "Two owners are a couple")
    super_contributions: Amount | None = advanced(None, "Before-tax super a year", "With the employer's.")
    fringe_benefits: Amount = advanced(ZERO, "Reportable fringe benefits")
    net_investment_loss: Amount = advanced(ZERO, "Net investment loss", "Already taken off taxable_income.")
    other_net_rent: SignedAmount = advanced(
        ZERO, "Net rent from other dwellings", "Not in taxable_income. A deductible loss is negative."
    )


class OnTop(NamedTuple):
    """Amounts beyond a single person's income tax and levy."""

    family_levy: Decimal = ZERO  # negative, as a family's thresholds lower the levy
    surcharge: Decimal = ZERO
    division_293: Decimal = ZERO
    study_loan: Decimal = ZERO  # repays a debt, so it is not a tax

    @property
    def tax(self) -> Decimal:
        return self.family_levy + self.surcharge + self.division_293

    @classmethod
    def of_all(cls, people: Iterable["OnTop"]) -> "OnTop":
        return cls(*(sum(amounts, ZERO) for amounts in zip(*people, strict=True)))


@dataclass(frozen=True, slots=True)
class Circumstances:
    study_loan: Decimal = ZERO
    hospital_cover: bool | None = None
    partner_income: Decimal | None = None  # before the property
    partner_part: Decimal = ZERO  # what the partner gains from the property, for each dollar that this person does
    children: int = 0
    contributions: Decimal = ZERO  # concessional, to super
    contributions_known: bool = False
    fringe_benefits: Decimal = ZERO
    net_investment_loss: Decimal = ZERO

    @property
    def has_family(self) -> bool:
        return self.partner_income is not None or self.children > 0

    def partners(self, change: Decimal) -> Decimal | None:
        """The partner's income when the property has changed this person's by so much."""
        return None if self.partner_income is None else max(ZERO, self.partner_income + change * self.partner_part)

    def tested(self, income: Decimal, taxable: Decimal, gain: Decimal = ZERO) -> Decimal:
        """With losses and fringe benefits added back. `income` is before the property, and `taxable` after it."""
        return max(income, taxable) + gain + self.net_investment_loss + self.fringe_benefits

    def surcharge_rate(self, income: Decimal, taxable: Decimal, gain: Decimal, year: int) -> Decimal:
        """As if there were no hospital cover."""
        partner = self.partners(max(ZERO, taxable - income) + gain)
        return surcharge_percent(self.tested(income, taxable, gain), year, partner, self.children)

    def levy_relief(self, income: Decimal, taxable: Decimal, year: int) -> Decimal:
        if not self.has_family:
            return ZERO
        return family_levy_relief(taxable, self.partners(taxable - income) or ZERO, self.children, year)

    def may_owe_differently(self, income: Decimal, taxable: Decimal) -> bool:
        """A quick test, as most people are clear of it all and a projection asks year after year."""
        if taxable == income or self.hospital_cover is False:
            return taxable != income
        if taxable > income and self.tested(income, taxable) + self.contributions > DIVISION_293.figures["threshold"]:
            return True
        lowest = min(income, taxable)
        family = lowest + (self.partners(lowest - income) or ZERO)
        return self.has_family and family < 2 * (LEVY["family_threshold"] + LEVY["each_child"] * self.children)

    def owes(self, income: Decimal, taxable: Decimal, year: int, gain: Decimal = ZERO) -> OnTop:
        """For a year. Cover that is not known counts as held."""
        tested, surcharge, repayment = self.tested(income, taxable, gain), ZERO, ZERO
        if self.hospital_cover is False:
            rate = self.surcharge_rate(income, taxable, gain, year)
            surcharge = cents((taxable + gain + self.fringe_benefits) * rate / 100)
        if self.study_loan:
            repayment = min(self.study_loan, cents(rule("income_tax.study_loan", year_start(year)).amount(tested)))
        relief = self.levy_relief(income, taxable + gain, year)
        return OnTop(-relief, surcharge, division_293(tested, self.contributions), repayment)

    def surcharge_if_uncovered(self, income: Decimal, taxable: Decimal, year: int, gain: Decimal = ZERO) -> Decimal:
        """Nil where the cover is known."""
        if self.hospital_cover is not None:
            return ZERO
        return replace(self, hospital_cover=False).owes(income, taxable, year, gain).surcharge


def note_person(person: Circumstances, owed: OnTop, notes: Notes, field_for_one: bool = False) -> None:
    """Say what was assumed of a person, where it changed what they owe."""
    if owed.division_293:
        notes.cite(DIVISION_293)
    if owed.division_293 and not person.contributions_known:
        usual = f"an employer's {SUPER_GUARANTEE['rate']}% of income, up to the cap"
        notes.assume("super_contributions" if field_for_one else None, "Before-tax super contributions", usual)
    if person.partner_part and (owed.family_levy or person.hospital_cover is False):
        notes.assume(None, "The two owners", "are a couple")
    elif owed.family_levy and person.partner_income is None:
        notes.assume("partner_income" if field_for_one else None, "Partner's income", "none")


def usual_contributions(wages: Decimal) -> Decimal:
    """What an employer must pay."""
    return min(CONTRIBUTIONS_CAP, cents(wages * SUPER_GUARANTEE["rate"] / 100))


def division_293(tested: Decimal, contributions: Decimal) -> Decimal:
    over = tested + contributions - DIVISION_293.figures["threshold"]
    return cents(min(over, contributions) * DIVISION_293["rate"] / 100) if over > 0 else ZERO


def family_levy_relief(own: Decimal, partner: Decimal, children: int, year: int) -> Decimal:
    """What the family threshold takes off one person's Medicare levy. Medicare Levy Act 1986 s 8."""
    table = rule("income_tax.medicare", year_start(year)).figures
    threshold, family = table["family_threshold"] + table["each_child"] * children, own + partner
    relief = (table["rate"] * threshold - (table["phase_in_rate"] - table["rate"]) * (family - threshold)) / 100
    if relief <= 0:
        return ZERO
    levy, partners_levy = medicare_levy(own, year), medicare_levy(partner, year)
    if family <= threshold:
        return cents(levy)
    if partners_levy:  # shared by income, and what one cannot use passes to the other
        relief -= min(partners_levy, relief * partner / family)
    return cents(min(levy, relief))
