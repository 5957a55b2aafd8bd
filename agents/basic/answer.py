"""One model step of basic mode: the calls that its job needs next, or the answer."""

from copy import deepcopy
from dataclasses import asdict, replace
from decimal import Decimal

from agents.basic import wording
from agents.basic.ask import Ask
from agents.basic.calculating import calculate
from agents.basic.choosing import understand
from agents.basic.facts import fact_for
from agents.basic.jobs import JOBS, plans, saved_work
from agents.basic.reading.labels import label_named
from agents.basic.reading.message import EACH
from agents.basic.turn import RUN_PLAN, Pending, ToolRun, Turn, delegated_calls
from agents.llm.exchange import Message, Reply, Request
from agents.roster import ORCHESTRATOR
from properties.lib.text import clean_text
from properties.numbers.quantities import quantities

NOTE = "ask"  # where in a reply's provider fields the reading is kept
# These agents keep the conversation only for their own jobs.
_SPECIALISTS = {
    "report_writer": {"report", "due_diligence"},
    "web_researcher": {"web"},
    "market_analyst": {"suburb", "rank", "nearby", "sales", "appraisal", "rates"},
}


def respond(request: Request) -> Reply:
    turn = Turn(request)
    if wanted := delegated_calls(request.facts.get("context")):
        try:
            return Reply(wording.paragraphs(*map(wording.summary, turn.run_all(*wanted))))
        except Pending as pending:
            return Reply(calls=pending.calls)
    noted, last = _noted(turn.messages), _noted(turn.earlier) or Ask()
    if not noted and turn.done:
        return _after_a_button(turn.done[0])

    # A turn is read once: its own tools change the profile that a second reading would start from.
    read = noted or understand(clean_text(turn.message), last, turn.profile, request.facts.get("asking") or [])
    ask = deepcopy(read)
    ask.worked = last.worked
    if latest := last.calculation:
        ask.worked = [each for each in last.worked[-3:] if each["calculator"] != latest["calculator"]] + [latest]
    try:
        text = _work(ask, turn)
    except Pending as pending:
        return Reply(calls=pending.calls, provider_fields={} if noted else {NOTE: asdict(read)})
    kept = last if JOBS[read.job].aside and ask.job == read.job and last.job else ask
    note = replace(kept, text="", fresh=[], own={}, entries=[], profile={}, question=ask.question)
    return Reply(text, provider_fields={NOTE: asdict(note)}, restated=_restated(ask))


def _work(ask: Ask, turn: Turn) -> str:
    if turn.agent in _SPECIALISTS and ask.job not in _SPECIALISTS[turn.agent] and len(turn.messages) == 1:
        turn.hand_to(ORCHESTRATOR, "The user has moved on to something else.")
    job = JOBS[ask.job]
    if job.answer:
        return job.answer(ask, turn)
    text = calculate(job, ask, turn)
    wants_report = ask.calculation and ask.has(r"(?:a|the|as|pdf|client) report|pdf")
    return wording.paragraphs(text, saved_work.draft_report(ask, turn) if wants_report else "")


def _after_a_button(done: ToolRun) -> Reply:
    """A plan's button, or a form in the chat, began the turn with its own call. Follow-ups build on a form's input."""
    ask = Ask()
    if done.tool == RUN_PLAN:
        text = plans.started_by_a_button(ask, done)
    else:
        text = wording.paragraphs(
            wording.summary(done.result), wording.warnings(done.result), wording.household(done.result)
        )
        ask.job = next((job.name for job in JOBS.values() if job.tool == done.tool), "")
        ask.known = {fact_for(name): value for name, value in done.input.items()}
        ask.calculation = {"calculator": done.tool, "input": done.input}
    return Reply(text, provider_fields={NOTE: asdict(ask)})


def _restated(ask: Ask) -> list[tuple[str, Decimal]]:
    """The user's figures as they were read: "they want 799" in full, or a weekly cost by the month."""
    texts = [*ask.said.values(), *(each["text"] for each in ask.spare)]
    found = [(each.kind, abs(each.value)) for text in texts for each in quantities(text)]
    for fact in {name.removesuffix(EACH) for name in ask.known}:
        if label := label_named(fact):
            found += [(label.kind, Decimal(str(each))) for each in ask.all_of(fact) if not isinstance(each, str)]
    found += [("money", Decimal(str(each))) for each in ask.own.values() if type(each) in (int, float)]
    return [(kind, value) for kind, value in found if kind in ("money", "percent", "years")]


def _noted(messages: list[Message]) -> Ask | None:
    notes = ((message.get("provider_fields") or {}).get(NOTE) for message in reversed(messages))
    return next((Ask(**deepcopy(note)) for note in notes if note), None)
