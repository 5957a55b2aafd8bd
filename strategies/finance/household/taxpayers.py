"""Whose tax a calculation is about, and what the household knows of each of them."""

from collections.abc import Sequence
from datetime import date
from typing import Any

from properties.formats import listed, money
from strategies.finance.calculation import rate_text
from strategies.finance.household.rents import NetRent, net_rents
from strategies.finance.household.shapes import Household, OwnedProperty, Person, role_called
from strategies.finance.household.taking import Taking
from strategies.finance.rulebook import DEFAULTS, ZERO
from strategies.finance.tax.income_tax import FIRST_QUARANTINED_YEAR
from strategies.finance.tax.owners import FAMILY_FACTS, OwnerInput

Row = dict[str, Any]  # an owner, by the names of `OwnerInput`'s fields
Taxpayer = tuple[Row, Person | None]  # as given, and who that is in the household
NO_INCOME = f"income not saved, so taken as {money(DEFAULTS['taxable_income'])}"
_WORDS = {
    "taxable_income": "taxable income",
    "other_net_rent": "net rent from saved properties",
    "quarantined_losses": "quarantined losses",
    "capital_losses": "capital losses",
    "study_loan": "study loan",
    "fringe_benefits": "fringe benefits",
    "partner_income": "partner's income",
}
_SOLE_OWNERS_OWN = ("taxable_income", "owner")


def _only(kind: str, household: Household, placed: Sequence[Person | None] = ()) -> Person | None:
    """For an owner with no name: the next of the couple, or the household's one trust, company or fund."""
    if kind == "individual":
        return next((each for each in household.couple if each not in placed), None)
    alike = [each for each in household.people if each.kind == kind]
    return alike[0] if len(alike) == 1 and alike[0] not in placed else None


def who_are(rows: Sequence[Row], household: Household, kind: str = "individual") -> list[Taxpayer]:
    """By name, then by income, then in order. A name that the household does not know is someone else's."""
    found: list[Person | None] = [None] * len(rows)
    for place, row in enumerate(rows):
        named = household.person(row["name"]) if row.get("name") else None
        found[place] = named if named not in found else None
    # Where no title names the couple, the household cannot know what they are called.
    titled = any(each.role != "other" and each.on_a_title for each in household.people)
    unplaced = [place for place, row in enumerate(rows) if not found[place] and not (row.get("name") and titled)]
    for place in unplaced:
        income = rows[place].get("taxable_income")
        alike = (each for each in household.couple if income and income in (each.taxable_income, each.annual_income))
        if rows[place].get("owner", kind) == "individual":
            found[place] = next((each for each in alike if each not in found), None)
    for place in (place for place in unplaced if not found[place]):
        found[place] = _only(rows[place].get("owner", kind), household, found)
    return list(zip(rows, found, strict=True))


def taxpayers(taking: Taking, holding: OwnedProperty | None = None) -> list[Taxpayer]:
    """The owners given; or else those on the saved property's title; or else the user alone."""
    given: Any = taking.given
    kind = getattr(given, "owner", "individual")
    if getattr(given, "owners", None):
        rows = [each.model_dump(exclude_unset=True) for each in given.owners]
    elif holding and len(holding.owners) == 1 and taking.left_out("owner"):
        rows = [holding.owners[0].model_dump(include={"name", "owner"})]
    elif holding and taking.left_out(*OwnerInput.model_fields.keys() - {"taxable_income", *FAMILY_FACTS}):
        rows = [each.model_dump(exclude_none=True) for each in holding.owners]
    else:
        rows = [{"owner": kind} if kind != "individual" else {}]
    found = who_are(rows, taking.household, kind)
    if getattr(given, "taxable_income", None) is not None and not getattr(given, "owners", None):
        mine = next((row for row, person in found if person is taking.household.you), rows[0])
        mine["taxable_income"] = given.taxable_income
    return found


def figures_of(person: Person, household: Household, rent: NetRent | None = None) -> Row:
    """Those that are known and not nil. Commercial rent joins the income, as no quarantined loss can reduce it."""
    rent, income = rent or NetRent(), person.taxable_income
    row: Row = {
        "other_net_rent": rent.dwellings,
        "quarantined_losses": person.carried_rental_loss,
        "capital_losses": person.carried_capital_loss,
        "study_loan": person.study_loan,
        "fringe_benefits": person.fringe_benefits,
        "children": household.children if person.role != "other" else None,
    }
    partner = next((each for each in household.couple if each is not person), None)
    nil_counts = {
        "taxable_income": None if income is None else max(ZERO, income + rent.commercial),
        "hospital_cover": person.hospital_cover,
        "partner_income": partner.taxable_income if partner and person.role != "other" else None,
    }
    return {name: x for name, x in nil_counts.items() if x is not None} | {name: x for name, x in row.items() if x}


def described(row: Row) -> str:
    said = [f"{rate_text(row['share_percent'])} share"] if "share_percent" in row else []
    said += [f"{words} {money(row[name])}" for name, words in _WORDS.items() if name in row]
    said += ["hospital cover" if row["hospital_cover"] else "no hospital cover"] if "hospital_cover" in row else []
    said += [f"{row['children']} {'child' if row['children'] == 1 else 'children'}"] if "children" in row else []
    return "; ".join(said)


def rents_of(
    taking: Taking, holding: OwnedProperty | None, year: int = FIRST_QUARANTINED_YEAR, sold: date | None = None
) -> dict[str, NetRent]:
    """From all but the property that the calculation is about, which counts only until it is `sold`."""
    household: Household = taking.household
    today: date = taking.today
    if unlet := [each.name for each in household.investments if each.weekly_rent is None and each is not holding]:
        taking.show("Rent not saved, so not counted", listed(unlet))
    return net_rents(household.holdings, today, year, holding, sold)


def _saved(found: list[Taxpayer], household: Household, rents: dict[str, NetRent], without: Sequence[str]) -> list[Row]:
    """What the household adds to each row."""
    people, added = [person for _, person in found], []
    for row, person in found:
        saved = figures_of(person, household, rents.get(person.name.casefold())) if person else {}
        if row.get("owner") == "discretionary_trust" and household.you.taxable_income is not None:
            saved.setdefault("taxable_income", household.you.taxable_income)  # its income is taxed in someone's hands
        if all(each in people for each in household.couple):
            saved = saved if len(household.couple) == 1 else {k: v for k, v in saved.items() if k != "partner_income"}
        if row.keys() & {"other_rental_profit", "net_investment_loss"}:
            saved.pop("other_net_rent", None)
        added.append({name: value for name, value in saved.items() if name not in (*row, *without)})
    return added


def _name(row: Row, person: Person | None) -> Row:
    """The saved name, for an owner who was given none or only a word such as "me"."""
    return {"name": person.name} if person and role_called(row.get("name") or "me") else {}


def take_owners(
    taking: Taking,
    found: list[Taxpayer] | None = None,
    rents: dict[str, NetRent] | None = None,
    without: Sequence[str] = (),
    needs_income: bool = True,
) -> None:
    """Sets the inputs of a sole owner where the calculator has them all, and otherwise its `owners`.

    `without` names the figures that play no part. With `needs_income`, a person's row cannot be left without one.
    """
    found = taxpayers(taking) if found is None else found
    rents = rents_of(taking, None) if rents is None else rents
    fields, household = type(taking.given).model_fields, taking.household
    for_all = [name for name in OwnerInput.model_fields if not taking.left_out(name) and name not in _SOLE_OWNERS_OWN]
    if not taking.left_out("other_rental_profit", "net_investment_loss"):
        for_all.append("other_net_rent")
    added = _saved(found, household, rents, [*without, *for_all])
    rows_given = bool(getattr(taking.given, "owners", None))
    if len(found) == 1 and not rows_given and added[0].keys() <= fields.keys():
        kind = found[0][0].get("owner", "individual")
        for name, value in (added[0] | ({} if kind == "individual" else {"owner": kind})).items():
            taking.take(name, value, "Net rent from saved properties" if name == "other_net_rent" else None)
        return
    rows = []
    for (row, person), saved in zip(found, added, strict=True):
        shown = saved if rows_given or len(found) == 1 else {k: row[k] for k in row.keys() & {"share_percent"}} | saved
        whole, text = saved | row | _name(row, person), described(shown)
        if needs_income and "taxable_income" not in whole and whole.get("owner") not in ("company", "smsf"):
            whole["taxable_income"] = DEFAULTS["taxable_income"]
            text = "; ".join(filter(None, [text, NO_INCOME]))
        if text:
            guess = (
                f", taken to be {'you' if person.role == 'you' else 'your partner'}"
                if person and person.guessed
                else ""
            )
            taking.show(whole.get("name", "Owner") + guess, text, "owners")
        rows.append(whole)
    taking.put("owners", rows)
