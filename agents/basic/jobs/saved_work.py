"""Jobs on what the user keeps: strategies, the shortlist, scenarios, the portfolio and reports."""

import re
from collections.abc import Callable
from functools import partial

from agents.basic import wording
from agents.basic.ask import Ask, Json
from agents.basic.calculating import calculate
from agents.basic.form import Form
from agents.basic.job import Job, names
from agents.basic.jobs.deals import CASH_FLOW
from agents.basic.turn import Turn
from agents.plan_templates import ORDINALS, ScenariosJob
from properties.display.form_values import query_string
from properties.formats import listed
from properties.lib.text import literal
from properties.market.places.in_messages import CAPITALS

_TYPES = {
    "CASH_FLOW": r"cash ?flow|income|yield",
    "CAPITAL_GROWTH": r"growth",
    "RENOVATION_FLIP": r"flip|reno",
    "DEVELOPMENT": r"develop",
    "COMMERCIAL": r"commercial",
    "SMSF": r"smsf",
}
_STATUSES = {"ACTIVE": r"activ", "ARCHIVED": r"archiv"}
_SEVERAL_ANSWERS = r"both|everything|these|those|all (?:of )?(?:that|this|it|them)"
_ANY_PROPERTY = names("the and our house unit flat rental property investment apartment street road home old new")
_COUNTS = ("one", "two", "three", "four", "five")


def picked(text: str, among: int) -> list[int]:
    """The places of a ranking that are meant, from 0: "them", "the top two", "the second one", or else the best."""
    count = rf"(?:{'|'.join(_COUNTS)}|[1-9])"
    if top := re.search(rf"\b(?:top|first|best) ({count})\b", text):
        return list(range(min(among, int(top[1]) if top[1].isdigit() else _COUNTS.index(top[1]) + 1)))
    words = (rf"\b(?:{word}|{place}(?:st|nd|rd|th)|number {place})\b" for place, word in enumerate(ORDINALS, 1))
    named = [place for place, pattern in enumerate(words) if re.search(pattern, text)]
    if named or re.search(r"\blast\b", text):
        return [place for place in named if place < among] + [among - 1] * bool(re.search(r"\blast\b", text))
    return list(range(among if re.search(r"\b(?:them|all|both|these|those|the lot)\b", text) else 1))


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W\d]{3,}|\d+", text.casefold())) - _ANY_PROPERTY


def best_named(saved: list[str], message: str) -> list[str]:
    """The names that share the most words with the message."""
    shared = {name: len(_words(name) & _words(message)) for name in saved}
    return [name for name, count in shared.items() if count and count == max(shared.values())]


def answer_of(tool: str) -> Callable[[Ask, Turn], str]:
    return lambda ask, turn: wording.summary(turn.run(tool))


def _named_in(text: str, table: dict[str, str]) -> str | None:
    return next((name for name, words in table.items() if re.search(words, text)), None)


def strategy_named(text: str) -> str | None:
    return _named_in(text, _TYPES)


def _is_a_suburb(place: Json) -> bool:
    """A brief's suburbs are matched by name, so a city or a coast would rule out nearly every listing in it."""
    return place["name"] not in CAPITALS and not place["name"].endswith("Coast")


def _as_saved(ask: Ask, result: Json) -> str:
    wide = [literal(each["name"]) for each in ask.known.get("places", ()) if not _is_a_suburb(each)]
    unsaved = wide and "places" in ask.fresh and "error" not in result
    note = f"For {listed(wide)} it holds only the state: name suburbs to narrow it." if unsaved else ""
    return wording.paragraphs(wording.summary(result), note)


def _criteria(ask: Ask) -> Json:
    given = {fact: ask.known[fact] for fact in ask.fresh if fact in ask.known}
    towns = filter(_is_a_suburb, given.get("places", ()))
    return {
        "suburbs": [f"{each['name']} {each['state'] or ''}".strip() for each in towns] or None,
        "budget": given.get("budget"),
        "risk_tolerance": given.get("risk_tolerance"),
        "min_yield": given.get("yield"),
        "min_bedrooms": given.get("bedrooms"),
        "states": given.get("state_each") or ([given["state"]] if "state" in given else None),
        "property_types": [given["property_type"]] if "property_type" in given else None,
    }


def create_strategy(ask: Ask, turn: Turn) -> str:
    if not (kind := strategy_named(ask.text)):
        return (
            "Which kind? Say, for instance, “Create a cash flow strategy”. The others are growth, flip, development "
            "and commercial. If you are not sure, ask “Which strategy suits me?” "
            f"Nothing is saved yet: you can also [finish it on the page](/strategies?{query_string(_criteria(ask))})."
        )
    return _as_saved(ask, turn.run("create_strategy", {"type": kind} | _criteria(ask)))


def update_strategy(ask: Ask, turn: Turn) -> str:
    changes = _criteria(ask) | {"status": _named_in(ask.text, _STATUSES)}
    changes["type"] = _named_in(ask.text.partition(" to ")[2], _TYPES) if not changes["min_yield"] else None
    if not any(changes.values()):
        return "What should change? I can set the budget, state, yield or status, or you can [edit it](/strategies)."
    return _as_saved(ask, turn.run("update_strategy", changes))


def set_brief(ask: Ask, turn: Turn) -> str:
    """A brief is the current strategy's criteria."""
    current = any(each["status"] != "ARCHIVED" for each in turn.run("list_strategies").get("strategies", ()))
    return (update_strategy if current and not ask.has("(?:new|another) brief") else create_strategy)(ask, turn)


def save_place(ask: Ask, turn: Turn) -> str:
    if ask.has(r"do ?n'?t|do not|not"):
        return "I have saved nothing."
    if (
        ask.calculation
        and ("places" not in ask.fresh or ask.has("(?:this|it|that|plan) as"))
        and "list" not in ask.text
    ):
        return save_scenario(ask, turn)
    places = (
        [ask.ranked[place] for place in picked(ask.text, len(ask.ranked))] if ask.ranked else ask.known.get("places")
    )
    if not places or (ask.undecided and not ask.ranked):
        return wording.question(ask, "state" if places else "places")
    deal = {"price": ask.known.get("price"), "weekly_rent": ask.known.get("rent")} if len(places) == 1 else {}
    if "places" in ask.fresh and "price" not in ask.fresh:
        deal = {}
    wanted = [("save_to_shortlist", {"suburb": place["name"], "state": place["state"]} | deal) for place in places]
    return wording.paragraphs(*map(wording.summary, turn.run_all(*wanted)))


def _holding_names(turn: Turn) -> list[str]:
    """One whose removal was just approved is no longer among those saved."""
    removed = [each.input["holding"] for each in turn.done if each.tool == "remove_holding"]
    return removed or [each["name"] for each in turn.facts.get("holdings", ())]


def _drop_holding(turn: Turn) -> str:
    saved = _holding_names(turn)
    if len(named := best_named(saved, turn.message)) == 1:
        return wording.summary(turn.run("remove_holding", {"holding": named[0]}))
    if not saved:
        return "Your [portfolio](/portfolio) has no properties, so I removed nothing."
    choices = listed([literal(name) for name in (named or saved)[:10]], "or")
    return f"Which one: {choices}? Say “remove”, its name and “from my portfolio”."


def drop_place(ask: Ask, turn: Turn) -> str:
    owned = best_named(_holding_names(turn), turn.message)
    if (owned or ask.has("portfolio|holdings?|my (?:saved )?(?:properties|rentals)")) and not ask.has(r"\w*list"):
        return _drop_holding(turn)
    if "places" not in ask.fresh:
        return wording.question(ask, "places")
    name = ask.known["places"][0]["name"]
    result = turn.run("remove_from_shortlist", {"item": name})
    if "not found" in result.get("error", ""):
        return f"{literal(name)} is not on your [shortlist](/shortlist), so I removed nothing."
    return wording.summary(result)


def reject_place(ask: Ask, turn: Turn) -> str:
    if "places" not in ask.fresh:
        return wording.question(ask, "places")
    why = re.split(r"\bbecause(?: of)?\b|[:,]", turn.message, maxsplit=1)[1:] or ["No reason given"]
    given = {"item": ask.known["places"][0]["name"], "stage": "rejected", "rejected_because": why[0].strip(" .")[:200]}
    return wording.summary(turn.run("update_shortlist", given))


def save_scenario(ask: Ask, turn: Turn) -> str:
    if not ask.calculation and ask.ranked:
        return save_place(ask, turn)
    if not ask.calculation:
        return "There is no calculation to save yet. Give me a price and a weekly rent first."
    named = re.search(
        r"\b(?:as|called|named) [\"“']?(?!an? scenario\W*$)(?:an? scenario called )?([^\"”\n]{1,80})", turn.message
    )
    given = {"calculator": ask.calculation["calculator"], "inputs": ask.calculation["input"]}
    return wording.summary(turn.run("save_scenario", given | {"name": named[1].strip(" .'") if named else None}))


def change_scenarios(ask: Ask, turn: Turn) -> str:
    changes = Form("update_scenarios", Ask(known={fact: ask.known.get(fact) for fact in ask.fresh})).given
    if not changes:
        return wording.question(ask, "interest_rate")
    steps = turn.plan("change_scenarios", changes) if changes.keys() <= ScenariosJob.model_fields.keys() else None
    return wording.summary(next(iter(steps.values())) if steps else turn.run("update_scenarios", changes))


def review_portfolio(ask: Ask, turn: Turn) -> str:
    wanted = {"next_price": "price", "next_state": "state", "next_weekly_rent": "rent"} if "price" in ask.fresh else {}
    given = {name: ask.known[fact] for name, fact in wanted.items() if fact in ask.fresh}
    steps = None if given else turn.plan("review_portfolio", {})
    return wording.summary(next(iter(steps.values())) if steps else turn.run("review_portfolio", given))


def checklist(ask: Ask, turn: Turn) -> str:
    if ask.undecided:
        return wording.question(ask, "state")
    checks = turn.run("get_checklist", {"state": ask.known.get("state") or turn.profile.get("state")})
    hazard = re.search(r"flood|fire|termite|asbestos", ask.text)
    return wording.paragraphs(hazard and "I hold no data on that, so it was **not checked**.", wording.summary(checks))


def report(ask: Ask, turn: Turn) -> str:
    """On the calculation in hand, or else on the saved scenarios."""
    figures = ""
    if {"price", "rent"} <= ask.known.keys() and (ask.said.keys() & set(ask.fresh) or not ask.calculation):
        figures = calculate(CASH_FLOW, ask, turn)
        if not ask.calculation:
            return figures
    return wording.paragraphs(figures, draft_report(ask, turn))


def draft_report(ask: Ask, turn: Turn) -> str:
    sections = [ask.calculation] if ask.calculation and "scenarios" not in ask.text else None
    if sections and ask.has(_SEVERAL_ANSWERS):
        earlier = [each for each in ask.worked if each["calculator"] != sections[0]["calculator"]]
        sections = earlier[-1 if ask.has("both") else 0 :] + sections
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
    turn.hand_to("report_writer", "You asked for a report.")
    return wording.summary(turn.run("create_report", {"sections": sections} | title))


_SAVED = partial(Job, continues=False)
_STRATEGY = partial(_SAVED, takes=names("budget risk_tolerance yield bedrooms state"), by_size=("budget",))
_OF_A_DEAL = partial(_SAVED, takes=names("price rent count places deposit_percent"), by_size=("price", "rent"))
_TERMS = names("interest_rate rate_rise rate_fall deposit_percent interest_only growth hold_years")
JOBS = [
    _STRATEGY("create_strategy", create_strategy, only_with="strateg"),
    _STRATEGY("update_strategy", update_strategy, only_with="strateg|budget"),
    _STRATEGY("brief", set_brief, means={"price": "budget"}),
    _SAVED("strategies", answer_of("list_strategies")),
    _OF_A_DEAL("save_place", save_place, only_with=r"\b(save|add|keep|put|bookmark|pin)\b|^\W*short ?list"),
    _SAVED("drop_place", drop_place, only_with="remove|off|drop|delete|out of"),
    _SAVED("reject_place", reject_place, only_with=r"reject|rule \w* ?out|cross|scrap"),
    _SAVED("shortlist", answer_of("list_shortlist")),
    _SAVED("save_scenario", save_scenario, only_with=r"\b(save|keep|store)\b", aside=True),
    _SAVED("change_scenarios", change_scenarios, only_with="scenario", takes=_TERMS, by_size=("interest_rate",)),
    _SAVED("scenarios", answer_of("list_scenarios")),
    _OF_A_DEAL("review_portfolio", review_portfolio),
    _SAVED("screening", answer_of("screen_listings"), only_with="screen|listings"),
    _SAVED("checklist", checklist, only_with="check|diligence"),
    _OF_A_DEAL("report", report, only_with="report|pdf|excel|export|spreadsheet|workbook", aside=True),
]
