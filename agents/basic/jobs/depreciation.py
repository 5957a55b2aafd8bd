"""Depreciation of the assets that a message names, and of the building."""

import re
from dataclasses import replace

from agents.basic.ask import Json
from agents.basic.form import Form
from agents.basic.job import LOAN, PERSON, RUNNING, Job, names
from agents.basic.jobs.taxes import choose_owner, co_owners
from agents.basic.reading.choices import Phrase
from agents.basic.reading.labelling import Labelled
from agents.basic.reading.message import EACH, Reading
from properties.formats import as_number, listed, money
from strategies.finance.tax.asset_names import WORKS, asset_called, assets_in, effective_life
from strategies.finance.tax.depreciation import PLANT

_DWELLING = r"(?:house|home|unit|apartment|town ?house|villa|duplex|build|property)"
_OTHER_AMOUNTS = PERSON | names("loan owing land_value build_cost rental_loss aside")
_LARGEST_ASSET = 150_000


def _named(text: str) -> list[tuple[str, re.Match[str]]]:
    """Without a room that only says where an asset is, or a second mention of the same one."""
    found: dict[str, re.Match[str]] = {}
    mentions = list(assets_in(text))
    for asset, match in mentions:
        is_where = bool(re.search(r"\b(?:in|for|on) (?:the|my|our) $", text[: match.start()]))
        is_where = is_where or any(other.start() == match.end() + 1 for _, other in mentions)
        if asset != WORKS or not ((is_where and len(mentions) > 1) or match[0] == WORKS):
            found.setdefault(match[0] if asset == WORKS else asset, match)
    return list(found.items())


def _row(reading: Reading, name: str, match: re.Match[str], cost: Labelled) -> Json:
    row: Json = {"name": name, "cost": as_number(cost.value)}
    for number in reading.numbers:
        between = reading.text[number.quantity.end : match.start()]
        counts = number.quantity.kind == "number" and 1 < number.value < 100 and not number.value % 1
        if counts and re.fullmatch(r"x? (?:new |identical )*", between):
            number.name, row["quantity"] = "count", int(number.value)
            if not re.match(r" ?(?:each|ea\b|apiece|a piece|per \w+)", reading.after(cost)):
                row["cost"] = as_number(round(cost.value / number.value, 2))
    return row


def _read_assets(reading: Reading, earlier: Json) -> None:
    """Each asset is paired with an amount only where there is exactly one for each."""
    for number in reading.numbers:
        quantity = number.quantity
        if (
            quantity.kind == "number"
            and 1900 < quantity.value < 2100
            and re.match(rf"[ -](?:built )?{_DWELLING}", reading.after(number))
        ):
            number.quantity = replace(quantity, kind="date", text=f"{quantity.value:.0f}-06-30", rough=True)
            number.name = "year_built"
        elif quantity.kind == "date" and number.name != "year_built":
            number.name = "start_date"
        elif quantity.kind == "years" and re.match(r"[ -]old", reading.after(number)):
            number.name = "age"
        elif quantity.kind == "years" and re.search(r"\blife\b|\bover\b", reading.text):
            number.name = "life_years"
    amounts = [
        each
        for each in reading.numbers
        if each.quantity.kind == "money" or (each.quantity.kind == "number" and each.value >= 100)
        if each.value < _LARGEST_ASSET and not each.quantity.per and not (each.sure and each.name in _OTHER_AMOUNTS)
    ]
    named = _named(reading.text)
    if len(amounts) == 1 and not named and len(kept := earlier.get("assets", [])) == 1:
        rows = [kept[0] | {"cost": as_number(amounts[0].value)}]
    elif len(amounts) == 1 and not named and "life_years" in reading.names:
        rows = [{"name": "asset", "cost": as_number(amounts[0].value)}]
    elif len(amounts) == len(named):
        rows = [_row(reading, *each, cost) for each, cost in zip(named, amounts, strict=True)]
        rows = [*earlier.get("assets", []), *rows] if rows and reading.has("also|as well|too|add") else rows
    else:
        rows = []
    for number in amounts:
        number.name = "asset_cost" if rows else ""
    if rows or named:
        reading.choices.append(Phrase("assets", rows, 0, 0))


def _needs_a_life(row: Json) -> bool:
    is_plant = asset_called(row["name"]) != WORKS and row["cost"] > PLANT["small_item"]
    return bool(is_plant) and effective_life(row["name"]) is None


def _depreciation(form: Form) -> None:
    known = form.known
    form.drop("year_built", "assets", "life_years")
    rows, built = known.get("assets"), known.get("year_built")
    if built and (not rows or known.keys() & {"build_cost", "price"}):
        form.set("year_built", int(built[:4]), "year_built")
        form.asking += [] if known.keys() & {"build_cost", "price"} or built < "1985" else ["price"]
    elif rows and "build_cost" not in known:
        form.drop("purchase_price")
    else:
        form.need("year_built" if known.keys() & {"build_cost", "price"} and rows != [] else "asset_cost")
    if "year_built" not in form.given:
        form.drop("state", "property_type")
    if rows:
        if len(rows) == 1 and "life_years" in known:
            rows = [rows[0] | {"life_years": known["life_years"]}]
            form.account_for("life_years")
        elif len(rows) == 1 and _needs_a_life(rows[0]):
            form.need("life_years")
        form.set("assets", rows, "assets")
        form.account_for("year_built")
        costs = [f"{each['name']} {money(each['cost'] * each.get('quantity', 1))}" for each in rows]
        form.notes.append(f"The assets: {listed(costs)}.")
    if "30 June" in (said := form.ask.said.get("start_date", "")) and "assumed" in said and rows:
        form.asking.append("start_date")  # the first year's claim is by days
    if known.get("joint") and "share" not in known and (owners := co_owners(form)):
        form.set("share_percent", round(100 / len(owners), 4), "joint")
    form.account_for(*(["joint"] if "share" in known else []), *(["asset_cost", "asset_cost" + EACH] if rows else []))
    choose_owner(form)


JOBS = [
    Job(
        "depreciation",
        only_with=r"(?s)^(?!.*\b(?:scrap\w*|sell\w*|sold)\b)(?=.*\d)"
        r"(?:(?!.*\b(?:repair|fix|patch))"
        r"|(?=.*\b(?:replaced|installed|a new)\b)(?!.*\b(?:repaired|fixed|patched|part)\b))"
        r".*(?:deprec|claim|deduct|writ\w+ (?:\w+ )?off|write-off|low.value|diminishing|prime cost)",
        tool="calculate_depreciation",
        prepare=_depreciation,
        headlines={"first_year": "First year", "second_year": "Second year"},
        beside=PERSON | LOAN | RUNNING | names("price value land_value year count"),
        minds=names("money date"),
        circumstances=names("joint part_private lives_there former_home"),
        by_size=("price",),
        relabel=_read_assets,
    )
]
