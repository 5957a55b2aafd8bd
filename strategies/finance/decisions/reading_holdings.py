"""From what is known of a household's properties to all that holding or selling them turns on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal

from properties.formats import listed, long_date, money
from properties.lib.errors import Problem
from strategies.finance.calculation import Notes
from strategies.finance.capital_gains.gains import DISCOUNT
from strategies.finance.decisions.equal_cash import Savings
from strategies.finance.decisions.former_homes import claims_absence, former_homes, with_first_value
from strategies.finance.decisions.hold_or_sell_shapes import HoldOrSellInput
from strategies.finance.decisions.inputs import JUDGED, HorizonInput, adopt
from strategies.finance.decisions.owned_rental import OwnedRental
from strategies.finance.household.rents import SO_FAR, building_of, results_so_far
from strategies.finance.household.shapes import PARTNER, YOU, OwnedProperty
from strategies.finance.lending.loans import LoanInput
from strategies.finance.portfolio.inputs import HeldLoan
from strategies.finance.portfolio.land_tax import land_value_of, possible_land
from strategies.finance.portfolio.position import YEARS_LEFT
from strategies.finance.rentals.deal import read_deal
from strategies.finance.rentals.deal_inputs import DealInput, OutlookInput
from strategies.finance.rentals.financing import INTEREST_ONLY_YEARS
from strategies.finance.rentals.running_costs import average_tax, note_average
from strategies.finance.rulebook import DEFAULTS, ZERO
from strategies.finance.tax.estimates import LAND
from strategies.finance.tax.income_tax import QUARANTINE, is_affected, note_tax_rules
from strategies.finance.tax.joint_land_tax import assess
from strategies.finance.tax.owners import Owner, OwnerInput, TitleHolder, read_owners
from strategies.finance.years import financial_year

MOST_COMPARED = 15


@dataclass(frozen=True)
class Estate:
    rentals: list[OwnedRental]
    for_sale: list[int]  # places among the rentals
    people: dict[str, Owner]
    savings: Savings
    sale_date: date
    day_chosen: bool
    absence_rule: bool
    unranked: str  # which rentals cannot be weighed, and why


def _for_sale(given: HoldOrSellInput, rentals: Sequence[OwnedProperty]) -> tuple[list[int], str]:
    """Those whose sale can be worked out, and a sentence on the rest. Every rent is needed, as it sets the tax."""
    if not rentals:
        raise Problem("holdings: no rental is known. Add each to the portfolio, or give it here.")
    names = [each.name.casefold() for each in rentals]
    if len(set(names)) < len(names):
        raise Problem("holdings: give each property a different name")
    places = list(range(len(rentals)))
    if wanted := (given.holding or "").strip().casefold():
        places = [names.index(wanted)] if wanted in names else [at for at in places if wanted in names[at]]
        if len(places) != 1:
            raise Problem(f"holding: name one of the rentals: {listed([each.name for each in rentals], 'or')}")
    known = [at for at in places if rentals[at].purchase_price is not None and rentals[at].contract_date]
    if len(known) > MOST_COMPARED:
        raise Problem(f"holding: at most {MOST_COMPARED} rentals are ranked at once, so name one")
    absent = {
        "the weekly rent": [each.name for each in rentals if each.weekly_rent is None],
        "the purchase price": [rentals[at].name for at in places if rentals[at].purchase_price is None],
        "the purchase's contract date": [rentals[at].name for at in places if rentals[at].contract_date is None],
    }
    needed = "; and on ".join(f"{what} of {listed(whose)}" for what, whose in absent.items() if whose)
    if len(unlet := absent["the weekly rent"]) == 1 and known:
        raise Problem(
            f"The answer turns on the weekly rent of {unlet[0]}, and none is saved. Give it here, or save it with the "
            "property in the portfolio."
        )
    if unlet or not known:
        raise Problem(f"The answer turns on {needed}. Add that to each property in the portfolio first.")
    rest = listed([rentals[at].name for at in places if at not in known])
    return known, needed and f"Not ranked, and kept in every choice: {rest}. The tax on a sale turns on {needed}."


def _named_owners(given: HoldOrSellInput) -> list[OwnerInput]:
    usual = (YOU, PARTNER)
    return [
        each.model_copy(update={"name": each.name or (usual[at] if at < len(usual) else f"Owner {at + 1}")})
        for at, each in enumerate(given.owners or ())
    ]


def _titled(given: HoldOrSellInput) -> list[OwnedProperty]:
    """The rentals. Where none names an owner, those listed own each together; otherwise the first owns the unnamed."""
    rentals = [each for each in given.holdings if each.use != "home"]
    owners = _named_owners(given) or [OwnerInput(name=YOU)]
    if any(each.owners for each in rentals):
        owners = [owners[0].model_copy(update={"share_percent": None})]
    title = [
        TitleHolder(**each.model_dump(include=set(TitleHolder.model_fields)))
        for each in owners
        if each.share_percent != 0
    ]
    return [each.model_copy(update={"owners": each.owners or title}) for each in rentals]


def _with_missing_rent(rentals: list[OwnedProperty], rent: Decimal | None, notes: Notes) -> list[OwnedProperty]:
    unlet = [each for each in rentals if each.weekly_rent is None]
    if rent is None or not rentals:
        return rentals
    if not unlet:
        notes.prompt("Every rental has a rent already, so the one given here was not used.", in_a_report=None)
        return rentals
    if unlet[1:]:
        raise Problem(f"missing_rent: {listed([each.name for each in unlet])} have none, so save each one's own rent")
    notes.warn(f"The rent given, {money(rent)} a week, is taken as that of {unlet[0].name}. It is not saved.")
    return [each.model_copy(update={"weekly_rent": rent}) if each is unlet[0] else each for each in rentals]


def _people(given: HoldOrSellInput, rentals: Sequence[OwnedProperty]) -> dict[str, Owner]:
    stated = {(each.name or YOU).casefold(): each for each in _named_owners(given)}
    holders = {holder.name.casefold(): holder for each in rentals for holder in each.owners}
    rows = {}
    for key, holder in holders.items():
        row = stated.get(key, OwnerInput())
        if given.taxable_income is not None and row.taxable_income is None:
            if len(holders.keys() - stated.keys()) > 1:
                raise Problem("owners: there are several, so give each one's name and taxable income")
            row = row.model_copy(update={"taxable_income": given.taxable_income})
        if row.taxable_income is None and holder.owner in ("individual", "discretionary_trust"):
            whose = f"{holder.name}'s" if holder.name != YOU else "your"
            field = "owners" if len(holders) > 1 else "taxable_income"
            raise Problem(f"{field}: the answer turns on {whose} taxable income. Give it, or add it to the household.")
        rows[key] = row.model_copy(update={"name": holder.name, "owner": holder.owner, "share_percent": None})
    return {key: read_owners([row], Notes())[0] for key, row in rows.items()}


def _loan(loan: HeldLoan, usual_rate: Decimal, today: date, notes: Notes, whose: str = "rental") -> LoanInput:
    """The end of interest only is taken to the nearest year."""

    def years_to(day: date | None) -> Decimal:
        return max(ZERO, (day - today).days / Decimal("365.25")) if day else ZERO

    years, interest_only = loan.years_left or YEARS_LEFT, 0
    if loan.years_left is None:
        notes.assume(None, "Loans with no term given", f"have {YEARS_LEFT} years left")
    if loan.interest_only_until:
        interest_only = round(years_to(loan.interest_only_until))
    elif loan.interest_only:
        interest_only = INTEREST_ONLY_YEARS
        notes.assume(None, "Interest only with no end given", f"lasts {INTEREST_ONLY_YEARS} more years")
    rate = usual_rate if loan.interest_rate is None else loan.interest_rate
    notes.check_percent("interest_rate", rate)
    fixed = years_to(loan.fixed_until)
    if loan.interest_rate is None or fixed:
        notes.assume(None, f"Rate of a {whose} loan with none given, or after a fixed term", usual_rate, "percent")
    return LoanInput.model_construct(
        amount=loan.balance,
        interest_rate=rate,
        years=years,
        interest_only_years=min(years, interest_only),
        offset_balance=loan.offset_balance,
        fixed_years=fixed,
        revert_rate=usual_rate if fixed else None,
    )


def _savings(given: HoldOrSellInput, today: date, notes: Notes) -> Savings:
    usual = given.home_interest_rate
    if usual is None:
        usual = max(ZERO, given.interest_rate - JUDGED["home_rate_discount"])
    private = [loan for each in given.holdings for loan in each.loans if each.use == "home" or loan.private]
    if given.home_loan is not None:
        private = [HeldLoan(balance=given.home_loan)]
    if given.home_interest_rate is not None:
        private = [loan.model_copy(update={"interest_rate": usual, "fixed_until": None}) for loan in private]
    loans = [_loan(loan, usual, today, notes, "private") for loan in private if loan.balance > loan.offset_balance]
    use = "go against private debt, and beyond it into an index fund" if loans else "go into an index fund"
    notes.assume(None, "The proceeds, and what keeping it would have cost", use)
    return Savings(today, given.hold_years, given.index_fund_percent, loans)


def _rental(
    holding: OwnedProperty, so_far: Decimal, given: HoldOrSellInput, absence_rule: bool, today: date, notes: Notes
) -> OwnedRental:
    commercial, name = holding.use == "commercial", holding.name
    outright = DealInput(
        purchase_price=holding.value,
        weekly_rent=holding.weekly_rent or ZERO,
        annual_expenses=holding.annual_expenses or ZERO if commercial else holding.annual_expenses,
        property_type=holding.property_type or "house",
        land_tax=ZERO,  # it is worked on all of them together
        deposit_percent=Decimal(100),
        settlement_date=today,
        vacancy_weeks=given.vacancy_weeks,
        management_percent=given.management_percent,
    )
    loans = [
        _loan(loan, given.interest_rate, today, notes) for loan in holding.loans if loan.balance and not loan.private
    ]
    deal = replace(read_deal(outright, today, Notes()), loans=loans)
    if holding.annual_expenses is None:
        notes.cite(DEFAULTS)
        notes.assume(None, f"{name}: running costs a year, estimated", sum(deal.fixed_costs.values(), ZERO), "money")
    land = land_value_of(holding)
    if holding.land_value is None and holding.state not in (None, "NT"):
        notes.cite(LAND)
        notes.assume(None, f"{name}: land value, estimated", land, "money")
    if lands := possible_land(holding, holding.shares()):
        note_average(average_tax(lands, today), notes, name=name)
    affected = is_affected(holding.contract_date or date.min, holding.new_dwelling)
    shared = HorizonInput.model_fields.keys() & OutlookInput.model_fields.keys()
    return OwnedRental(
        with_first_value(holding, today, notes),
        holding.shares(),
        deal,
        OutlookInput.model_construct(**{name: getattr(given, name) for name in shared}),
        "other" if commercial else "affected" if affected else "excepted",
        land,
        lands,
        building_of(holding, today),
        so_far,
        absence_rule,
    )


def _note(estate: Estate, given: HoldOrSellInput, today: date, notes: Notes) -> None:
    for cited in (JUDGED, DISCOUNT, QUARANTINE):
        notes.cite(cited)
    for person in estate.people.values():
        for day in (today, estate.savings.end):
            note_tax_rules(person.kind, financial_year(day), notes)
    for state in sorted({each.holding.state for each in estate.rentals if each.holding.state}):
        assess(
            state,
            [each.parcel(Decimal(1)) for each in estate.rentals if each.holding.state == state],
            today,
            notes=notes,
        )
    notes.assume(None, "Incomes", "stay as they are")
    notes.assume(None, *SO_FAR)
    notes.assume(None, "A sale", "repays the loans that paid for it, and its tax is set aside at once")
    notes.assume(None, "At the end", "what was kept is valued after tax, each as the only sale of its year")
    for place, rental in enumerate(estate.rentals):
        own, holding = Notes(), rental.holding
        try:
            if rental.purchase_is_known:
                rental.as_taxed(estate.savings.end, given.growth_percent, Notes())
            if place in estate.for_sale:
                rental.as_taxed(estate.sale_date, given.growth_percent, own)
        except Problem as problem:
            raise Problem(f"{holding.name}: {problem}") from problem
        for unsaid in ("former_home", "absence_rule"):
            own.assumptions.pop(unsaid, None)
        adopt(own, given, notes, holding.name)
        if place in estate.for_sale and any(
            loan.fixed_until and loan.fixed_until > estate.sale_date for loan in holding.loans
        ):
            notes.warn(f"A loan on {holding.name} is fixed. Any cost of breaking it is not counted: ask the lender.")
        secured = (loan.secured_on or "" for each in given.holdings if each.name != holding.name for loan in each.loans)
        if place in estate.for_sale and holding.name.casefold() in map(str.casefold, secured):
            notes.warn(f"{holding.name} secures another property's loan, so the lender may take more of its proceeds.")
    if estate.for_sale[1:]:
        notes.warn(
            "Every property is given the same growth, and each is sold alone. Two sales in one year can cost more tax."
        )


def _rentals(
    held: list[OwnedProperty], given: HoldOrSellInput, absence_rule: bool, today: date, notes: Notes
) -> list[OwnedRental]:
    earned = zip(held, results_so_far(held, today), strict=True)
    return [_rental(each, so_far, given, absence_rule, today, notes) for each, so_far in earned]


def read_rentals(given: HoldOrSellInput, today: date) -> tuple[list[OwnedRental], dict[str, Owner]]:
    """Only what their yearly results need, so a purchase need not be known."""
    held = _titled(given)
    return _rentals(held, given, False, today, Notes()), _people(given, held)


def read_estate(given: HoldOrSellInput, today: date, notes: Notes) -> Estate:
    held = _with_missing_rent(_titled(given), given.missing_rent, notes)
    for_sale, unranked = _for_sale(given, held)
    people, savings = _people(given, held), _savings(given, today, notes)
    sale_date = notes.fill(given, "sale_date", today)
    has_a_home = bool(given.home_loan) or any(each.use == "home" for each in given.holdings)
    absence_rule = claims_absence(given, former_homes(given.holdings), has_a_home, notes)
    if not today <= sale_date < savings.end:
        raise Problem(f"sale_date: give a day from today, and before the comparison ends on {long_date(savings.end)}")
    rentals = _rentals(held, given, absence_rule, today, notes)
    estate = Estate(rentals, for_sale, people, savings, sale_date, given.sale_date is not None, absence_rule, unranked)
    _note(estate, given, today, notes)
    return estate
