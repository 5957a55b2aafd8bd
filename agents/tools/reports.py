"""Drafting a report. Issuing one is the user's own act, on its page."""

from django.utils import timezone
from pydantic import Field

from agents.models import Kind, Status, Step
from agents.tools.registry import Caller, tool
from properties.lib.errors import Problem
from properties.lib.text import literal
from properties.shapes import Input, Result
from strategies.calculators import CALCULATORS
from strategies.reports import drafting
from strategies.reports.drafting import LONGEST_PROSE, MOST_SECTIONS, SectionInput
from strategies.reports.look_ups import LOOK_UPS
from strategies.reports.models import Report
from strategies.reports.sections import Seen
from strategies.reports.untraced import untraced_figures
from strategies.scenarios.shortlisted import any_address


class ReportInput(Input):
    title: str = Field("", max_length=160)
    prose: str = Field("", max_length=LONGEST_PROSE, description="A few paragraphs for the reader. Tables are added.")
    sections: list[SectionInput] = Field(
        default_factory=list, max_length=MOST_SECTIONS, description="Leave out to use the saved scenarios."
    )
    from_conversation: bool = Field(False, description="Use the latest calculations in this conversation.")


class Draft(Result):
    report_id: str
    title: str
    sections: list[str]
    url: str
    pdf_url: str
    workbook_url: str
    untraced: list[str] = Field(description="Figures in the prose that no calculator gave.")


def _latest_calculations(caller: Caller) -> list[Seen]:
    """Those of the last turn that had any, since earlier turns are mostly what it corrected."""
    if caller.conversation_id is None:
        return []
    steps = Step.objects.filter(
        run__in=caller.client.runs.filter(conversation_id=caller.conversation_id),
        kind=Kind.TOOL,
        status=Status.DONE,
        name__in=[*CALCULATORS, *LOOK_UPS],
    ).exclude(output__has_key="candidates")
    if not (last := steps.filter(name__in=[*CALCULATORS, "appraise_property"]).order_by("run__number").last()):
        return []
    found: list[Seen] = []
    for step in steps.filter(run=last.run_id):
        if all((each.calculator, each.input) != (step.name, step.arguments) for each in found):
            day = timezone.localdate(step.finished_at)
            found.append(drafting.seen(step.name, step.arguments, None, day, step.output or {}))
    return found[-MOST_SECTIONS:]


def _wanted(arguments: ReportInput, caller: Caller) -> drafting.Wanted:
    if arguments.sections:
        return arguments.sections
    if arguments.from_conversation:
        if found := _latest_calculations(caller):
            return found
        raise Problem("from_conversation: no calculator has run in this conversation. Run one first, or give sections.")
    return drafting.from_scenarios(list(caller.client.scenarios.order_by("created_at"))) or _latest_calculations(caller)


def _ask_in_a_plan(arguments: ReportInput, caller: Caller) -> str | None:
    named = f" called “{arguments.title}”" if arguments.title else ""
    return f"Save a draft report{named}?" if caller.in_plan else None


@tool(
    "Draft a report",
    agents=("report_writer", "analyst"),
    card="report",
    writes=True,
    approval=_ask_in_a_plan,
    quotes=lambda draft: any_address(draft.sections),
)
def create_report(arguments: ReportInput, caller: Caller) -> Draft:
    """Draft a client report with a PDF and an Excel workbook. The calculators supply every table and figure."""
    wanted = _wanted(arguments, caller)
    report = drafting.create_draft(caller.client, arguments.title, arguments.prose, wanted, caller.in_chat)
    return drafted(report)


def drafted(report: Report) -> Draft:
    document, url = drafting.document_of(report), report.get_absolute_url()
    untraced = untraced_figures(document)
    summary = (
        f"The draft report is ready: [read, edit and issue it]({url}), or download the draft [PDF]({url}/pdf) and "
        f"[workbook]({url}/workbook). It gives the assumptions, risks, sources and dates."
    )
    if document.changes:
        summary += f" Updated rules have changed some figures. {literal(' '.join(document.changes))}"
    if document.nsw_sales("withheld"):
        summary += (
            " **NSW's single sales, and any estimate from them, are left out of it**, as they are published for "
            "non-commercial use. Once an administrator [confirms the licence](/data#licence), recalculate the draft."
        )
    if untraced:
        summary += " Its prose has figures that no calculator gave: check them before issuing it."
    return Draft(
        summary=summary,
        report_id=str(report.id),
        title=report.title,
        sections=[section.label for section in document.sections],
        url=url,
        pdf_url=f"{url}/pdf",
        workbook_url=f"{url}/workbook",
        untraced=untraced,
    )
