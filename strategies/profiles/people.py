"""The user and a partner, and which of the names on the titles are theirs.

Once an owner is known to be one of the two, its figures are kept in the profile and nowhere else.
"""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from strategies.clients.models import Client
from strategies.finance.household.shapes import PARTNER, YOU, Person, Role, role_called
from strategies.finance.tax.earnings import earnings
from strategies.profiles.facts import PERSONAL, Facts, has_partner
from strategies.profiles.models import Owner, locked_profile, profile_of

OWNER_FIGURES = ("taxable_income", "carried_rental_loss", "carried_capital_loss")
Figures = dict[str, Any]  # by the names of `Person`'s fields


def _figures(facts: dict[str, Any], role: Role) -> Figures:
    """Taxable income is the wage, unless it was given."""
    known = Facts.model_validate(facts)
    figures = {name: getattr(known, fact) for name, fact in PERSONAL[role].items()}
    if len(wages := earnings(known.annual_income, known.partner_income, known.household_income).wages) == 2:
        figures["annual_income"] = wages[role == "partner"]
    if figures["taxable_income"] is None:
        figures["taxable_income"] = figures["annual_income"]
    return {name: value for name, value in figures.items() if value is not None}


def _role(owner: Owner) -> Role | None:
    return next((role for role in PERSONAL if role == owner.role), None)


def owner_figures(owner: Owner, facts: dict[str, Any]) -> Figures:
    figures = _figures(facts, role) if (role := _role(owner)) else vars(owner)
    return {name: figures[name] for name in OWNER_FIGURES if figures.get(name) is not None}


def _unmarked(owners: Sequence[Owner]) -> list[Owner]:
    return [each for each in owners if each.kind == "individual" and not each.role]


def _surely(role: Role, facts: dict[str, Any], owners: Sequence[Owner]) -> Owner | None:
    """The one with a name such as "Me", or else the only one with that person's income."""
    if called := next((each for each in owners if role_called(each.name) == role), None):
        return called
    income, *others = (facts.get(PERSONAL[each]["annual_income"]) for each in sorted(PERSONAL, key=role.__ne__))
    alike = [each for each in owners if income and float(each.taxable_income or 0) == income]
    return alike[0] if len(alike) == 1 and income not in others and not role_called(alike[0].name) else None


def _likeliest(role: Role, facts: dict[str, Any], owners: Sequence[Owner]) -> Owner | None:
    """By the nearest income where all are known, and otherwise the first that was named."""
    owners = [each for each in owners if not role_called(each.name)]
    if not owners or (role == "partner" and not has_partner(facts)):
        return None
    income = _figures(facts, role).get("taxable_income")
    if income is None or any(each.taxable_income is None for each in owners):
        return owners[0]
    return min(owners, key=lambda each: abs(each.taxable_income - income))


def couple_among(owners: Sequence[Owner], facts: dict[str, Any]) -> dict[Role, Owner]:
    """Those that are marked as the user and the partner, or else the best guess."""
    found = {role: each for each in owners if (role := _role(each))}
    for choose in (_surely, _likeliest):
        for role in (each for each in PERSONAL if each not in found):
            if owner := choose(role, facts, [each for each in _unmarked(owners) if each not in found.values()]):
                found[role] = owner
    if facts.get("adults") == 1 and not has_partner(facts):
        found.pop("partner", None)
    return found


def people_of(facts: dict[str, Any], owners: Sequence[Owner]) -> list[Person]:
    couple, names = couple_among(owners, facts), {each.name.casefold() for each in owners}
    people = []
    for role, unnamed in zip(PERSONAL, (YOU, PARTNER), strict=True):
        given = PERSONAL[role]["annual_income"] in facts or "household_income" not in facts
        if owner := couple.get(role):
            own = owner_figures(owner, facts)
            figures = _figures(facts, role) | own
            figures.setdefault("annual_income", own.get("taxable_income"))
            figures |= {"income_given": given, "guessed": not owner.role}
            people.append(Person(name=owner.name, role=role, on_a_title=True, **figures))
        elif role == "you" or has_partner(facts):
            name = f"{unnamed} (household)" if unnamed.casefold() in names else unnamed
            people.append(Person(name=name, role=role, income_given=given, **_figures(facts, role)))
    others = (each for each in owners if each not in couple.values())
    return people + [Person.model_validate({"name": x.name, "kind": x.kind} | owner_figures(x, facts)) for x in others]


def save_owner(owner: Owner, figures: Figures) -> None:
    """Inside a transaction. A figure of None is cleared."""
    if owner.kind != "individual":
        owner.role = ""
    if not (role := _role(owner)):
        vars(owner).update(figures)
        owner.save()
        return
    owner.client.owners.filter(role=role).exclude(id=owner.id).update(role="")
    profile = locked_profile(owner.client)
    moving = {name: value for name in OWNER_FIGURES if (value := getattr(owner, name)) is not None} | figures
    shown = _figures(profile.facts, role)
    changed = {PERSONAL[role][name]: value for name, value in moving.items() if _amount(value) != shown.get(name)}
    if changed:
        profile.facts = Facts.model_validate(profile.facts | changed).known()
        profile.save()
        owner.client.announce("profile")
    vars(owner).update(dict.fromkeys(OWNER_FIGURES))
    owner.save()


def _amount(value: Decimal | float | None) -> Decimal | None:
    return None if value is None else Decimal(str(value))


def mark_couple(client: Client) -> None:
    """Inside a transaction, mark the owners who are surely the user or the partner. A guess is never stored."""
    owners = list(client.owners.all())
    for role in PERSONAL:
        unclaimed = _unmarked(owners) and all(each.role != role for each in owners)
        if unclaimed and (owner := _surely(role, profile_of(client).facts, _unmarked(owners))):
            owner.role = role
            save_owner(owner, {})
