"""A calculation's three outcomes. It answers only when nothing that matters was left out of the tool's input."""

import re

from django.utils import timezone

from agents.basic import wording
from agents.basic.ask import Ask
from agents.basic.explaining import decline, entry_beside
from agents.basic.facts import FACTS, PROFILE, fact_for
from agents.basic.form import Form
from agents.basic.job import NEVER_INPUTS, Job
from agents.basic.reading.choices import circumstance
from agents.basic.reading.labels import label_named
from agents.basic.reading.message import EACH
from agents.basic.turn import Json, Turn
from properties.formats import listed
from strategies.calculators import CALCULATORS

_KEPT_IN_PASSING = {PROFILE[fact]: fact for fact in ("income", "partner_income", "household_income", "savings")}


def filled(job: Job, ask: Ask) -> Form:
    form = Form(job.tool, ask)
    if job.prepare:
        job.prepare(form)
    form.finish()
    doubted = (fact.removesuffix(EACH) for fact in unused(job, form) if fact.endswith(EACH))
    form.asking += [fact for fact in doubted if fact in ("state", "price", "rent", "interest_rate")]
    by_year = {f"{end}_date" for end in ("purchase", "sale") if f"{end}_year" in form.given}
    for fact in {"purchase_date", "sale_date"} & set(form.used) - by_year:  # near the reform, a year is not enough
        year = re.fullmatch(r"30 June (\d{4}) \(day assumed\)", ask.said.get(fact, ""))
        form.asking += [fact] if year and abs(int(year[1]) - timezone.localdate().year) <= 1 else []
    for fact in (fact_for(name) for name in form.fields if name not in form.given):
        words = FACTS.get(fact, {}).get("spoken_of")
        form.asking += (
            [fact] if words and ask.has(f"(?<!no )(?<!without )(?:{words})") and fact not in ask.known else []
        )
    return form


def unused(job: Job, form: Form) -> list[str]:
    """The labelled amounts that could change the answer, and are not in it."""
    ask, idle = form.ask, job.beside | NEVER_INPUTS | {"year_built"}  # a job that can use the year has done so
    idle |= {"vacancy_weeks"} if ask.known.get("vacancy_weeks") == 0 else set()
    amounts = (fact for fact in ask.open if fact in ask.said or (fact == "state" + EACH and "state" in form.fields))
    return [fact for fact in amounts if fact not in form.used and fact.removesuffix(EACH) not in idle]


def calculate(job: Job, ask: Ask, turn: Turn) -> str:
    form, ask.calculation = filled(job, ask), None
    if about := [circumstance(name) for name in sorted(job.circumstances - set(form.used)) if ask.known.get(name)]:
        if by_form := all(each.get("field") in form.fields for each in about):
            form.given |= {"former_home": True} if "lived_in" in form.fields and ask.known.get("former_home") else {}
            _offer(job, form, turn)
        link = f"[Open the form]({form.link})." if by_form else ""
        return wording.paragraphs(decline(ask, turn, about, by_form), link)
    if form.missing or ask.spare or unused(job, form):
        return _confirm(job, form, turn)
    if job.entry:
        ask.asks_rule, ask.entries = True, [job.entry]
    rule = entry_beside(ask, turn)  # first, so that a rate that the sum takes from it can be traced
    told = {name: value for name, value in ask.own.items() if _KEPT_IN_PASSING.get(name) in form.used}
    runs = [(form.tool, form.given | change) for change in form.variants.values() or [Json()]]
    results = turn.run_all(*runs, *([("capture_discovery_input", told)] if told else []))[: len(runs)]
    if failed := next((each for each in results if "error" in each), None):
        return wording.paragraphs(wording.summary(failed), _what_was_read(form))
    if form.tool in CALCULATORS:
        ask.calculation = {"calculator": form.tool, "input": runs[-1][1]}
    before = turn.previous(form.tool) if ask.follows and not form.variants else None
    columns = (
        {"Before": before.result, "After": results[0]} if before else dict(zip(form.variants, results, strict=False))
    )
    idle = wording.phrases(ask, (fact for fact in ask.open if "$" in ask.said.get(fact, "") and fact not in form.used))
    text = wording.paragraphs(
        job.word(form, turn) if job.word else wording.paragraphs(*map(wording.summary, results)),
        wording.side_by_side(form.tool, job.headlines, columns),
        wording.warnings(results[-1], before.result if before else None),
        rule,
        wording.household(results[-1]),
        _what_was_read(form, f"It does not depend on {listed(idle)}." if idle else ""),
    )
    ask.open = []
    return text


def _confirm(job: Job, form: Form, turn: Turn) -> str:
    """The calculator's form, filled in as far as is sure. The user can use it, or reply in words."""
    ask = form.ask
    idle = [fact for fact in unused(job, form) if fact.removesuffix(EACH) not in form.missing]
    unplaced = listed([*wording.phrases(ask, idle), *(each["text"] for each in ask.spare)])
    if form.missing:
        first, *rest = form.missing
        later = f" I will also need the {listed([fact.replace('_', ' ') for fact in rest])}." if rest else ""
        opening = wording.question(ask, first) + later + (f" And I could not place {unplaced}." if unplaced else "")
    else:
        ask.asked = "spare"
        opening = (
            f"**I have not worked this out, because I could not place {unplaced}.** "
            "Tell me where that belongs, or say “leave it out”."
        )
    if form.tool in CALCULATORS:
        _offer(job, form, turn)
    return wording.paragraphs(opening, entry_beside(ask, turn, unanswered=True), _what_was_read(form))


def _offer(job: Job, form: Form, turn: Turn) -> None:
    labels = filter(None, (label_named(fact.removesuffix(EACH)) for fact in unused(job, form)))
    amounts = [(label.kind, value) for label in labels for value in form.ask.all_of(label.name)]
    amounts += [(each["kind"], each["value"]) for each in form.ask.spare]
    spare = [{"value": value, "kind": kind} for kind, value in amounts if kind in ("money", "percent", "number")]
    turn.run("offer_form", {"calculator": form.tool, "inputs": form.given, "spare": spare[:20]})


def _what_was_read(form: Form, more: str = "") -> str:
    read = wording.phrases(form.ask, form.used)
    link = f"You can [change any of it in the form]({form.link})." if form.tool in CALCULATORS else ""
    return " ".join(filter(None, [f"I read: {', '.join(read)}." if read else "", *form.notes, more, link]))
