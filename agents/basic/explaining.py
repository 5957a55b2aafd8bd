"""Answers from the guide. Every sentence of a rule is an entry's own, and is cited."""

from agents.basic import wording
from agents.basic.ask import Ask, Json
from agents.basic.turn import Turn
from agents.guide.look_up import BY_WORDS, FoundEntry, cited
from agents.guide.search import guide_index, search_guide
from properties.formats import listed
from strategies.calculators import CALCULATORS
from strategies.guide.entry import entries_by_id

LONGEST = 2300  # characters; more than this is no longer an answer
PERHAPS = 0.42  # an entry too far off to answer with, and near enough to name


def _entries(turn: Turn, ids: list[str]) -> tuple[list[FoundEntry], str]:
    """The entries, and any notice of how they were found."""
    found = turn.run("look_up_rule", {"question": turn.message[:4000], "ids": ids[:4]}) if ids else {}
    entries = [FoundEntry(topic="", **each) for each in found.get("entries", ())]
    return entries, "" if found.get("by_meaning", True) else BY_WORDS


def explain(ask: Ask, turn: Turn, opening: str = "") -> str:
    """The best entry whole. The next gives its answer if there is room, since the first is only the likeliest."""
    entries, notice = _entries(turn, ask.entries)
    if not entries:
        return wording.paragraphs(opening, "[The guide](/guide) has no entry on that.")
    first, *others = entries
    tool = CALCULATORS.get(first.calculator or "")
    parts = [opening, cited(first) + (f" Calculator: [{tool.title}](/calculators/{tool.name})." if tool else "")]
    links = [f"[{each.title}]({each.link})" for each in others]
    if others and len(wording.paragraphs(*parts, *links, others[0].answer, notice)) < LONGEST:
        parts.append(f"**{links.pop(0)}** {others[0].answer}")
    return wording.paragraphs(*parts, f"Related: {' · '.join(links)}" if links else "", notice)


def nearest_entries(turn: Turn) -> str:
    """A title with a figure in it is left out, as no step would vouch for the figure."""
    near = [entries_by_id()[key] for key, score in guide_index().scores(turn.message).items() if score > PERHAPS]
    links = " · ".join(f"[{each.title}]({each.url})" for each in near[:3] if not (each.state or "%" in each.title))
    return f"The nearest entries in the guide: {links}" if links else ""


def decline(ask: Ask, turn: Turn, about: list[Json], by_form: bool) -> str:
    """The guide is asked the user's question again, with the circumstance spelt out."""
    found = [each.entry.id for each in search_guide(f"{about[0]['question']} {turn.message}", ask.all_of("state"), 2)]
    ask.entries, ask.asked = list(dict.fromkeys([*found[:1], *ask.entries, *found])), "circumstance"
    what = listed([each["says"] for each in about])
    why = f"I need the form below for {what}" if by_form else f"my calculator does not cover {what}"
    return explain(ask, turn, f"**I give no figure, because {why}.**")


def entry_beside(ask: Ask, turn: Turn, unanswered: bool = False) -> str:
    """The rule that a message asks about as well as a figure. It also stands in for a figure that is held back."""
    if not (ask.asks_rule or (unanswered and len(ask.text.split()) > 14)):
        return ""
    entries, _ = _entries(turn, ask.entries[: 2 if unanswered else 1])
    if unanswered and entries:
        return wording.paragraphs(cited(entries[0]), *(f"Related: [{each.title}]({each.link})" for each in entries[1:]))
    return "".join(f"**[{each.title}]({each.link})** {each.answer}" for each in entries)
