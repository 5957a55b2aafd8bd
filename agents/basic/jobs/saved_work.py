"""Jobs on what the user keeps: strategies, the shortlist, scenarios, her portfolio and reports."""

import re
from collections.abc import Callable

from agents.basic import wording
from agents.basic.desk import Desk, Json
from agents.basic.inputs import fill
from agents.basic.jobs import sums
from agents.basic.loose import PROFILE_FACTS
from agents.basic.understanding import Ask
from agents.plan_templates import ScenariosJob
from properties.formats import listed, money

_TYPES = {
    "CASH_FLOW": r"cash ?flow|income|yield",
    "CAPITAL_GROWTH": r"growth",
    "RENOVATION_FLIP": r"flip|reno",
    "DEVELOPMENT": r"develop",
    "COMMERCIAL": r"commercial",
    "SMSF": r"smsf",
}
_NEXT_PURCHASE = {"price": "price", "state": "state", "weekly_rent": "rent"}
_UNENCUMBERED = r"no (?:loan|mortgage|debt)|(?:mortgage|debt)[ -]free|paid off|outright|nothing owing|owe nothing"
_STATUSES = {"ACTIVE": r"activ", "ARCHIVED": r"archiv"}


def answer_of(tool: str) -> Callable[[Ask, Desk], str]:
    return lambda ask, desk: wording.summary(desk.run(tool))


def _named_in(text: str, table: dict[str, str]) -> str | None:
    return next((name for name, words in table.items() if re.search(words, text)), None)


def _criteria(ask: Ask) -> Json:
    given = {fact: ask.known[fact] for fact in ask.fresh if fact in ask.known}
    return {
        "budget": given.get("budget"),
        "risk_tolerance": given.get("risk_tolerance"),
        "min_yield": given.get("yield"),
        "min_bedrooms": given.get("bedrooms"),
        "states": given.get("states") or ([given["state"]] if "state" in given else None),
        "property_types": [given["property_type"]] if "property_type" in given else None,
    }


def create_strategy(ask: Ask, desk: Desk) -> str:
    if not (kind := _named_in(ask.text, _TYPES)):
        return (
            "Which kind? Say, for instance, “Create a cash flow strategy”. The others are growth, flip, development "
            "and commercial. If you are not sure, ask “Which strategy suits me?”"
        )
    return wording.summary(desk.run("create_strategy", {"type": kind} | _criteria(ask)))


def update_strategy(ask: Ask, desk: Desk) -> str:
    changes = _criteria(ask) | {"status": _named_in(ask.text, _STATUSES)}
    changes["type"] = _named_in(ask.text.partition(" to ")[2], _TYPES) if not changes["min_yield"] else None
    if not any(changes.values()):
        return "What should change? I can set the budget, state, yield or status, or you can [edit it](/strategies)."
    return wording.summary(desk.run("update_strategy", changes))


def save_place(ask: Ask, desk: Desk) -> str:
    if ask.calculation and "places" not in ask.fresh and "list" not in ask.text:
        return save_scenario(ask, desk)
    places = [ask.best] if ask.best else ask.known.get("places")
    if not places or (ask.undecided and not ask.best):
        return wording.question(ask, "state" if places else "places")
    deal = {"price": ask.known.get("price"), "weekly_rent": ask.known.get("rent")} if len(places) == 1 else {}
    if "places" in ask.fresh and "price" not in ask.fresh:
        deal = {}
    wanted = [("save_to_shortlist", {"suburb": place["name"], "state": place["state"]} | deal) for place in places]
    return wording.paragraphs(*map(wording.summary, desk.run_all(*wanted)))


def drop_place(ask: Ask, desk: Desk) -> str:
    if "places" not in ask.fresh:
        return wording.question(ask, "places")
    return wording.summary(desk.run("remove_from_shortlist", {"item": ask.known["places"][0]["name"]}))


def reject_place(ask: Ask, desk: Desk) -> str:
    if "places" not in ask.fresh:
        return wording.question(ask, "places")
    why = re.split(r"\bbecause(?: of)?\b|[:,]", desk.message, maxsplit=1)[1:] or ["No reason given"]
    given = {"item": ask.known["places"][0]["name"], "stage": "rejected", "rejected_because": why[0].strip(" .")[:200]}
    return wording.summary(desk.run("update_shortlist", given))


def save_scenario(ask: Ask, desk: Desk) -> str:
    if not ask.calculation:
        return "There is no calculation to save yet. Give me a price and a weekly rent first."
    named = re.search(
        r"\b(?:as|called|named) [\"“']?(?!an? scenario\W*$)(?:an? scenario called )?([^\"”\n]{1,80})", desk.message
    )
    given = {"calculator": ask.calculation["calculator"], "inputs": ask.calculation["input"]}
    return wording.summary(desk.run("save_scenario", given | {"name": named[1].strip(" .'") if named else None}))


def change_scenarios(ask: Ask, desk: Desk) -> str:
    changes = fill("update_scenarios", Ask(known={fact: ask.known.get(fact) for fact in ask.fresh})).given
    if not changes:
        return wording.question(ask, "interest_rate")
    steps = desk.plan("change_scenarios", changes) if changes.keys() <= ScenariosJob.model_fields.keys() else None
    return wording.summary(next(iter(steps.values())) if steps else desk.run("update_scenarios", changes))


def portfolio(ask: Ask, desk: Desk) -> str:
    """The properties that she has just described, or else those that are saved."""
    known, holdings = ask.known, ask.known.get("holdings")
    if "holdings" in ask.fresh:
        for fact in (
            "price",
            "value",
            "rent",
            "owing",
            "loan",
            "land_value",
            "land_values",
            "debts",
            "state",
            "places",
        ):
            known.pop(fact, None)
            ask.said.pop(fact, None)
        placed = {money(each) for holding in holdings or () for each in holding.values() if isinstance(each, float)}
        ask.unread = [each for each in ask.unread if each.endswith("000") and each not in placed]
        if known.get("deposit_percent") == 100:
            del known["deposit_percent"]  # "no mortgage" was said of a property that she owns
        if "next_price" in known:
            known["price"], ask.said["price"] = known.pop("next_price"), ask.said.pop("next_price")
    purchase = {f"next_{name}": known.get(fact) for name, fact in _NEXT_PURCHASE.items() if "price" in known}
    if not holdings:
        given = fill("review_portfolio", ask, **purchase).given
        steps = None if given else desk.plan("review_portfolio", {})
        return wording.summary(next(iter(steps.values())) if steps else desk.run("review_portfolio", given))
    sheet = sums.with_profile("calculate_portfolio", ask, desk, *PROFILE_FACTS, holdings=holdings, **purchase)
    sheet.used += _NEXT_PURCHASE.values() if purchase else ()
    sheet.notes.append(f"Your properties: {'; '.join(map(_holding, holdings))}.")
    if any(each.get("owing", 0) > each["value"] for each in holdings):
        sheet.notes.append("**One of them owes more than it is worth: check that I read it rightly.**")
    answer = sums.calculate(ask, desk, sheet, first=_without_loans(ask, holdings))
    if "annual_income" not in sheet.given:
        ask.asked = "income"
    elif any(each["use"] == "rental" and "weekly_rent" not in each for each in holdings):
        return wording.paragraphs(answer, "What is the weekly rent of each rental, in that order?")
    return answer


def _without_loans(ask: Ask, holdings: list[Json]) -> str:
    """A loan that was misread looks like one more property, owned outright."""
    clear = [money(each["value"]) for each in holdings if "owing" not in each]
    if not clear or "holdings" not in ask.fresh or re.search(_UNENCUMBERED, ask.text):
        return ""
    return f"**I found no loan on the property worth {listed(clear, 'or')}.** If there is one, these figures are wrong."


def _holding(holding: Json) -> str:
    words = {"value": "worth", "owing": "owing", "land_value": "land", "weekly_rent": "weekly rent"}
    figures = ", ".join(f"{word} {money(holding[name])}" for name, word in words.items() if name in holding)
    return " ".join(
        filter(None, (holding.get("state"), holding["use"], figures, "" if "owing" in holding else "with no loan"))
    )


def checklist(ask: Ask, desk: Desk) -> str:
    if ask.undecided:
        return wording.question(ask, "state")
    checks = desk.run("get_checklist", {"state": ask.known.get("state") or desk.profile.get("state")})
    hazard = re.search(r"flood|fire|termite|asbestos", ask.text)
    return wording.paragraphs(hazard and "I hold no data on that, so it was **not checked**.", wording.summary(checks))


def report(ask: Ask, desk: Desk) -> str:
    """On the calculation in hand, or else on the saved scenarios."""
    figures = ""
    if {"price", "rent"} <= ask.known.keys() and (ask.said.keys() & set(ask.fresh) or not ask.calculation):
        figures = sums.cash_flow(ask, desk)
    return wording.paragraphs(figures, draft_report(ask, desk))


def draft_report(ask: Ask, desk: Desk) -> str:
    sections = [ask.calculation] if ask.calculation and "scenarios" not in ask.text else None
    if sections and ask.job == "new_or_established":
        given = sections[0]["input"]
        sections = [
            sections[0] | {"label": label, "input": given | {"new_dwelling": new}}
            for label, new in (("Established", False), ("New", True))
        ]
    title = {}
    if sections and "price" in ask.known and len(places := ask.known.get("places", ())) == 1:
        where = " ".join(filter(None, (places[0]["name"], places[0]["state"])))
        title["title"] = f"{ask.known.get('property_type', 'property').capitalize()} in {where}"
    desk.hand_to("report_writer", "You asked for a report.")
    return wording.summary(desk.run("create_report", {"sections": sections} | title))
