"""Who owns a property, and in what shares."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

from pydantic import Field

from properties.lib.errors import Problem
from properties.shapes import Amount, Input, Money, Part, Percent, Share
from strategies.finance.calculation import Notes, rate_text
from strategies.finance.fields import OwnerKind, Use, advanced, also_called
from strategies.finance.rulebook import ONE, ZERO, cents
from strategies.finance.tax.income_tax import NOTHING_CARRIED, Carried, TaxYear, rental_tax, total_tax
from strategies.finance.tax.personal import Circumstances, OnTop, PersonInput, usual_contributions

FAMILY_FACTS = {"children", "hospital_cover", "couple"}


class TitleHolder(Input):
    name: str = Field(min_length=1, max_length=60, description="The same name is the same owner on every property.")
    share_percent: Percent | None = Field(None, gt=0, le=100, title="Share", description="Equal shares if left out.")
    owner: OwnerKind = Field("individual", title="Kind of owner")


class _Stake(Input):
    name: str | None = Field(None, max_length=60)
    share_percent: Share | None = Field(None, title="Share", description="Equal shares if left out.")
    taxable_income: Amount | None = Field(None, title="Taxable income", description="Before the property.")
    owner: OwnerKind = Field("individual", title="Kind of owner")
    quarantined_losses: Amount = advanced(ZERO, "Quarantined losses brought forward")
    other_rental_profit: Amount = advanced(
        ZERO, "Yearly profit from other dwellings", "The part of taxable_income that a quarantined loss can reduce."
    )
    capital_losses: Amount = advanced(ZERO, "Capital losses brought forward")


class OwnerInput(PersonInput, _Stake):
    _other_names = also_called(
        share_percent="share percent ownership_percent", taxable_income="income", owner="type kind owner_type"
    )


@dataclass(frozen=True, slots=True)
class Owner:
    name: str
    kind: OwnerKind
    share: Decimal  # a fraction
    income: Decimal
    quarantined_losses: Decimal = ZERO
    other_rental_profit: Decimal = ZERO
    capital_losses: Decimal = ZERO
    person: Circumstances | None = None  # None for a company or a fund

    def on_top(self, taxable_income: Decimal, net_gain: Decimal, year: int) -> OnTop:
        """What a gain adds beyond `tax_on_gain`. `taxable_income` is after any rent and before the gain."""
        if self.person is None or not net_gain:
            return OnTop()
        before, after = (self.person.owes(self.income, taxable_income, year, gain) for gain in (ZERO, net_gain))
        return OnTop(*(later - earlier for earlier, later in zip(before, after, strict=True)))

    def with_circumstances(self, taxed: TaxYear, income: Decimal, year: int) -> TaxYear:
        """Adds the family's levy, the surcharge and Division 293. `income` is before the property."""
        person, taxable = self.person, taxed.taxable_income
        if person is None or not person.may_owe_differently(income, taxable):
            return taxed
        without, with_it = (person.owes(income, each, year).tax for each in (income, taxable))
        return taxed._replace(tax_without=taxed.tax_without + without, tax_with=taxed.tax_with + with_it)

    def tax_year(
        self,
        result: Decimal,
        year: int,
        affected: bool,
        use: Use,
        brought_forward: Carried = NOTHING_CARRIED,
        income_growth: Decimal = ONE,
    ) -> TaxYear:
        """Tax without and with this owner's part of one property's result."""
        grown = self.grown(income_growth)
        taxed = self.single_tax_year(result, year, affected, use, brought_forward, income_growth)
        return grown.with_circumstances(taxed, grown.income, year)

    def grown(self, growth: Decimal) -> "Owner":
        """A partner's income grows too, as the family's thresholds are tested on both."""
        if growth == ONE:
            return self
        person = self.person
        if person and person.partner_income:
            person = replace(person, partner_income=cents(person.partner_income * growth))
        return replace(self, income=cents(self.income * growth), person=person)

    def single_tax_year(
        self,
        result: Decimal,
        year: int,
        affected: bool,
        use: Use,
        brought_forward: Carried,
        income_growth: Decimal = ONE,
    ) -> TaxYear:
        """The same, with only income tax and a single person's levy."""
        income, profit = self.income, self.other_rental_profit
        if income_growth != ONE:
            income, profit = cents(income * income_growth), cents(profit * income_growth)
        taxed = rental_tax(
            income - profit,
            year,
            self.kind,
            affected=result if affected else ZERO,
            excepted=profit + result if use == "residential" and not affected else profit,
            other=result if use == "commercial" else ZERO,
            brought_forward=brought_forward,
        )
        return taxed._replace(tax_without=total_tax(income, year, self.kind)) if profit else taxed


class OwnerTax(Part):
    name: str
    share_percent: Percent
    rental_result: Money
    tax_without: Money = Field(title="Tax without the property")
    tax_with: Money = Field(title="Tax with the property")
    tax_saving: Money
    quarantined_loss: Money = Field(description="Carried forward at the end of the year.")
    tax_loss: Money = Field(description="An ordinary loss carried forward for want of income.")


def owner_tax(owner: Owner, result: Decimal, taxed: TaxYear) -> OwnerTax:
    return OwnerTax(
        name=owner.name,
        share_percent=cents(owner.share * 100),
        rental_result=result,
        tax_without=taxed.tax_without,
        tax_with=taxed.tax_with,
        tax_saving=taxed.saving,
        quarantined_loss=taxed.carried.quarantined,
        tax_loss=taxed.carried.tax_loss,
    )


def _income(each: OwnerInput) -> Decimal:
    return max(ZERO, (each.taxable_income or ZERO) + each.other_net_rent)


def _person(each: OwnerInput, share: Decimal, partner: tuple[OwnerInput, Decimal] | None) -> Circumstances | None:
    if each.owner != "individual":
        return None
    wages = (each.taxable_income or ZERO) - each.other_rental_profit + each.net_investment_loss
    return Circumstances(
        study_loan=each.study_loan,
        hospital_cover=each.hospital_cover,
        partner_income=_income(partner[0]) if partner else each.partner_income,
        partner_part=partner[1] / share if partner and share else ZERO,
        children=max(each.children, partner[0].children if partner else 0),
        contributions=usual_contributions(wages) if each.super_contributions is None else each.super_contributions,
        contributions_known=each.super_contributions is not None,
        fringe_benefits=each.fringe_benefits,
        net_investment_loss=each.net_investment_loss + max(ZERO, (each.taxable_income or ZERO) - _income(each)),
    )


def _are_a_couple(listed: list[OwnerInput]) -> bool:
    """Two people who own together are, unless one says not or has a partner with some other income."""
    return len(listed) == 2 and all(
        each.owner == "individual"
        and each.couple
        and each.partner_income in (None, other.taxable_income, _income(other))
        for each, other in (listed, listed[::-1])
    )


def listed_owners(given: PersonInput, owners: list[OwnerInput] | None, **alone: Any) -> list[OwnerInput]:
    """For a calculator that takes one person's facts, or several owners. A family's facts hold for each of them."""
    facts = {name: getattr(given, name) for name in given.model_fields_set & PersonInput.model_fields.keys()}
    if not owners:
        return [OwnerInput(**facts, **alone)]
    if len(owners) > 1 and (own := sorted(name for name in facts.keys() - FAMILY_FACTS if facts[name])):
        raise Problem(f"{own[0]}: with several owners, give it on the owner that it belongs to")
    return [
        each.model_copy(update={name: facts[name] for name in facts.keys() - each.model_fields_set}) for each in owners
    ]


def read_owners(listed: list[OwnerInput], notes: Notes) -> list[Owner]:
    """Owners with no stated share divide what is left equally."""
    stated = sum((each.share_percent or ZERO for each in listed), ZERO)
    unstated = sum(each.share_percent is None for each in listed)
    # Three owners of 33.33% each are thirds.
    if stated >= 100 if unstated else abs(stated - 100) > Decimal("0.1"):
        raise Problem(f"owners: the shares must add up to 100%, but those given come to {rate_text(stated)}")
    if unstated and len(listed) > 1:
        notes.assume(None, "Each owner's share, where not given", (100 - stated) / unstated, "percent")
    percents = [(100 - stated) / unstated if each.share_percent is None else each.share_percent for each in listed]
    owners, couple = [], _are_a_couple(listed)
    for index, each in enumerate(listed):
        if each.taxable_income is None and each.owner == "individual":
            raise Problem(f"owners.{index}.taxable_income: give each person's taxable income")
        if each.other_rental_profit > (each.taxable_income or ZERO):
            raise Problem(f"owners.{index}.other_rental_profit: it is part of taxable_income, so cannot be larger")
        share, partner = percents[index], (listed[1 - index], percents[1 - index]) if couple else None
        owners.append(
            Owner(
                name=each.name or (f"Owner {index + 1}" if len(listed) > 1 else "Owner"),
                kind=each.owner,
                share=share / (100 if unstated else stated),
                income=_income(each),
                quarantined_losses=each.quarantined_losses,
                other_rental_profit=max(ZERO, each.other_rental_profit + each.other_net_rent),
                capital_losses=each.capital_losses,
                person=_person(each, share, partner),
            )
        )
    return owners


def title_shares(holders: Sequence[TitleHolder]) -> list[Owner]:
    """The owners on a title, where their incomes play no part."""
    if len({each.name.casefold() for each in holders}) < len(holders):
        raise Problem("owners: name each owner once")
    listed = [
        OwnerInput(name=each.name, share_percent=each.share_percent, owner=each.owner, taxable_income=ZERO)
        for each in holders
    ]
    return read_owners(listed, Notes())


def split(amount: Decimal, owners: list[Owner]) -> list[Decimal]:
    """Each owner's part in whole cents. The last takes the odd cent, so the parts sum to the whole."""
    parts = [cents(amount * owner.share) for owner in owners[:-1]]
    return [*parts, amount - sum(parts, ZERO)]
