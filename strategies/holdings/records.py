"""Between a holding as it is typed and the rows that store it."""

from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from django.db import transaction
from django.db.models import F
from pydantic import Field

from properties.formats import rounded
from properties.lib.edits import lock
from properties.lib.errors import Problem, validated
from properties.listings.addresses import sure_state
from properties.shapes import Amount
from strategies.clients.models import Client
from strategies.finance.fields import advanced
from strategies.finance.household.shapes import OwnedProperty
from strategies.finance.portfolio.inputs import LOAN_TERMS, MOST_HOLDINGS, HeldLoan
from strategies.finance.tax.owners import TitleHolder
from strategies.holdings.models import CostItem, Holding, Loan, Ownership
from strategies.holdings.owners import drop_if_untitled
from strategies.lookup import as_id
from strategies.profiles.models import Owner, profile_of
from strategies.profiles.people import OWNER_FIGURES, mark_couple, owner_figures, save_owner

COLUMNS = (
    *("name", "use", "state", "perth_metro", "value", "land_value", "weekly_rent", "annual_expenses"),
    *("purchase_price", "contract_date", "settlement_date", "new_dwelling", "value_1_july_2027"),
    *("capital_works_claimed", "later_capital_works_claimed", "property_type", "year_built", "construction_cost"),
    *("lived_in", "first_rented", "value_when_first_rented"),
)


class OwnerRecord(TitleHolder):
    """The kind and the three amounts belong to the owner, so they hold for each of its properties."""

    taxable_income: Amount | None = Field(None, description="Before any property.")
    carried_rental_loss: Amount | None = Field(None, title="Quarantined losses carried forward")
    carried_capital_loss: Amount | None = Field(None, title="Capital losses carried forward")


class HoldingRecord(OwnedProperty):
    owners: Sequence[OwnerRecord] = advanced([], "Owners", "Leave out if it is yours alone.", max_length=10)


def _plain(row: Any, names: Sequence[str]) -> dict[str, Any]:
    return _trimmed({name: getattr(row, name) for name in names})


def _trimmed(values: dict[str, Any]) -> dict[str, Any]:
    """Those that hold something, without the zeros that the database pads decimals with."""
    return {
        name: Decimal(f"{value.normalize():f}") if isinstance(value, Decimal) else value
        for name, value in values.items()
        if value is not None and value not in ("", []) and value is not False
    }


def record_of(holding: Holding, facts: dict[str, Any] | None = None) -> HoldingRecord:
    """`facts` are the profile's, for a caller that has read them already."""
    facts = profile_of(holding.client).facts if facts is None else facts
    given = _plain(holding, COLUMNS)
    if not holding.state and (state := sure_state(holding.name)):
        given["state"] = state
    other_loans = []
    for loan in [*holding.loans.all(), *(each for each in holding.mortgages.all() if each.paid_for_id is None)]:
        terms = _plain(loan, ("balance", *LOAN_TERMS))
        if loan.paid_for_id is None:
            other_loans.append(terms | {"private": True})
        elif loan.secured_on and loan.secured_on_id != holding.id:
            other_loans.append(terms | {"secured_on": loan.secured_on.name})
        elif "owing" in given:
            other_loans.append(terms)
        else:
            given |= {"owing": terms.pop("balance")} | terms
    lists = {
        "other_loans": other_loans,
        "owners": [
            _trimmed(owner_figures(each.owner, facts))
            | {"name": each.owner.name, "owner": each.owner.kind, "share_percent": _plain(each, ("share",))["share"]}
            for each in holding.ownerships.all()
        ],
        "cost_items": [_plain(each, ("description", "incurred_on", "amount")) for each in holding.cost_items.all()],
    }
    return HoldingRecord.model_validate(given | {name: rows for name, rows in lists.items() if rows})


def stored_holdings(client: Client) -> list[Holding]:
    return list(client.holdings.prefetch_related("loans__secured_on", "mortgages", "ownerships__owner", "cost_items"))


def _named(client: Client, name: str) -> Holding | None:
    # Compared here because SQLite folds the case of ASCII letters only.
    return next((each for each in client.holdings.all() if each.name.casefold() == name.strip().casefold()), None)


def find_holding(client: Client, id_or_name: str, field: str = "holding") -> Holding:
    wanted = as_id(id_or_name)
    if found := (wanted and client.holdings.filter(id=wanted).first()) or _named(client, id_or_name):
        return found
    raise Problem(f"{field}: not found. Use the name of a property in the portfolio.")


def _save_owners(holding: Holding, record: HoldingRecord, blank_clears: bool) -> None:
    before = [each.owner for each in holding.ownerships.select_related("owner")]
    titled = {owner.name.casefold(): owner for owner in holding.client.owners.exclude(ownerships=None)}
    holding.ownerships.all().delete()
    for given, held in zip(record.owners, record.shares(), strict=False):
        if not (owner := titled.get(given.name.casefold())):
            drop_if_untitled(
                [each for each in holding.client.owners.all() if each.name.casefold() == given.name.casefold()]
            )
            owner = Owner(client=holding.client, name=given.name)
        whole = blank_clears and owner in before
        if whole or "owner" in given.model_fields_set:
            owner.kind = given.owner
        save_owner(owner, given.model_dump(include=set(OWNER_FIGURES), exclude_none=not whole))
        share = max(rounded(held.share * 100, 4), Decimal("0.0001"))
        Ownership.objects.create(holding=holding, owner=owner, share=share)
    drop_if_untitled(before)
    mark_couple(holding.client)


def _loan(holding: Holding, loan: HeldLoan) -> Loan:
    security = find_holding(holding.client, loan.secured_on, "other_loans: secured_on") if loan.secured_on else holding
    return Loan(
        client=holding.client,
        paid_for=None if loan.private else holding,
        secured_on=security,
        balance=loan.balance,
        **loan.model_dump(include=set(LOAN_TERMS)) | {"offset_balance": loan.offset_balance or None},
    )


@transaction.atomic
def store_holding(
    client: Client, record: HoldingRecord, replacing: Holding | None = None, *, blank_clears: bool = False
) -> Holding:
    """`blank_clears` is for a form, which showed its owners' figures. Otherwise a figure that is left out is kept."""
    client.lock()
    name = " ".join(record.name.split())
    if not name:
        raise Problem("name: give an address or a nickname")
    if _named(client, name) not in (None, replacing):
        raise Problem("name: the portfolio already has a property of that name")
    if replacing is None and client.holdings.count() >= MOST_HOLDINGS:
        raise Problem(f"A portfolio holds at most {MOST_HOLDINGS} properties.")
    holding = replacing or Holding(client=client)
    stored = record.model_dump(mode="json", include={"lived_in"}, exclude_none=True)
    stored |= {"name": name, "state": record.state or "", "property_type": record.property_type or ""}
    for column, value in (record.model_dump(include=set(COLUMNS)) | stored).items():
        setattr(holding, column, value)
    holding.save()
    _save_owners(holding, record, blank_clears)
    holding.cost_items.all().delete()
    CostItem.objects.bulk_create(CostItem(holding=holding, **item.model_dump()) for item in record.cost_items)
    holding.loans.all().delete()
    holding.mortgages.filter(paid_for=None).delete()
    Loan.objects.bulk_create([_loan(holding, loan) for loan in record.loans])
    client.announce("portfolio")
    return holding


@transaction.atomic
def change_holding(client: Client, id_or_name: str, changes: dict[str, Any]) -> Holding:
    client.lock()
    holding = find_holding(client, id_or_name)
    record = validated(HoldingRecord, record_of(holding).model_dump(exclude_unset=True) | changes)
    return store_holding(client, record, holding)


def leaving_with(holding: Holding, staying: Sequence[TitleHolder] = ()) -> list[Owner]:
    """Its owners that hold nothing else, apart from those that stay on its title."""
    names = {each.name.casefold() for each in staying}
    owners = [each.owner for each in holding.ownerships.select_related("owner")]
    return [owner for owner in owners if owner.name.casefold() not in names and owner.ownerships.count() == 1]


@transaction.atomic
def delete_holding(holding: Holding) -> None:
    """Its own loans go with it. A loan that ties it to another property is still owed, and stays with that one."""
    holding.client.lock()
    owners = leaving_with(lock(holding))
    holding.mortgages.filter(paid_for=holding).delete()
    holding.mortgages.filter(paid_for=None).delete()
    holding.mortgages.update(secured_on=F("paid_for"))
    holding.client.announce("portfolio")
    holding.delete()
    drop_if_untitled(owners)
