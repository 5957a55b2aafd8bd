"""Making, changing and issuing a report. Prose is anyone's; every figure comes from running a calculator here."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from typing import Any

from django.db import transaction
from django.utils import timezone
from pydantic import Field

from properties.lib.edits import lock
from properties.lib.errors import Problem
from properties.market.licences import nsw_sales_licence
from properties.shapes import Input
from strategies.calculators import CALCULATORS
from strategies.clients.models import Client
from strategies.finance.calculation import FromHousehold
from strategies.finance.household.running import read, taken_in
from strategies.holdings.household import taken_for
from strategies.layouts.results import layout_of
from strategies.reports.document import ReportContent, Section
from strategies.reports.look_ups import LOOK_UPS, looked_up
from strategies.reports.models import Firm, Issue, Report
from strategies.reports.sections import Seen, changes, section_of
from strategies.reports.workbook import as_workbook
from strategies.scenarios.models import Scenario
from strategies.scenarios.saving import calculate

MOST_SECTIONS = 12
LONGEST_PROSE = 20_000


class SectionInput(Input):
    calculator: str = Field(max_length=80, description=f"A calculator tool's name, or {', '.join(LOOK_UPS)}.")
    input: dict[str, Any] = Field(description="What that tool takes.")
    label: str | None = Field(default=None, max_length=120)


Wanted = Sequence[SectionInput | Seen]


class Wording(Input):
    title: str = Field(min_length=1, max_length=160)
    prose: str = Field(
        "", max_length=LONGEST_PROSE, title="Your words", description="Headings, lists and **bold** work."
    )


def seen(calculator: str, inputs: dict[str, Any], label: str | None, day: date, result: dict[str, Any]) -> Seen:
    layout = layout_of(calculator, result) if calculator in CALCULATORS else None
    return Seen(calculator, inputs, label, day, layout, taken_in(result))


def from_scenarios(scenarios: Sequence[Scenario]) -> list[Seen]:
    return [seen(each.calculator, each.inputs, each.name, each.calculated_on, each.result) for each in scenarios]


def calculated(client: Client, wanted: Wanted, with_household: bool = False) -> list[Section]:
    """`with_household` stands for a new section whose input does not say."""
    if not wanted:
        raise Problem("sections: there is nothing to report on yet. Run a calculator or save a scenario first.")
    if len(wanted) > MOST_SECTIONS:
        raise Problem(f"sections: a report holds at most {MOST_SECTIONS} calculations. Choose which to include.")
    sections = []
    for index, each in enumerate(wanted):
        if each.calculator not in CALCULATORS.keys() | LOOK_UPS.keys():
            raise Problem(f"sections.{index}.calculator: use one of {', '.join([*CALCULATORS, *LOOK_UPS])}")
        before = each.layout if isinstance(each, Seen) else None
        try:
            section = _section(client, each, with_household)
        except Problem as problem:
            raise Problem(f"sections.{index}.input: {problem}") from problem
        section.changes = changes(before, section) if before else []
        sections.append(section)
    _tell_apart(sections)
    return sections


def _section(client: Client, wanted: SectionInput | Seen, with_household: bool) -> Section:
    today = timezone.localdate()
    if wanted.calculator in LOOK_UPS:
        return looked_up(wanted.calculator, wanted.input, wanted.label, client.user, today)
    calculator = CALCULATORS[wanted.calculator]
    if isinstance(wanted, Seen):
        day, taken = wanted.day, wanted.taken
    else:
        day, taken = today, taken_for(client, calculator, read(calculator, wanted.input), today, with_household)
    return section_of(wanted.label or calculator.title, calculator, wanted.input, day, taken)


def _tell_apart(sections: list[Section]) -> None:
    """Sections with one label are named for being new or established if that parts them, or else numbered."""
    for label in {section.label for section in sections}:
        alike = [section for section in sections if section.label == label]
        kinds = ["new dwelling" if section.inputs.get("new_dwelling") else "established" for section in alike]
        for number, (section, kind) in enumerate(zip(alike, kinds, strict=True), 1):
            if len(alike) > 1:
                section.label = label[:100] + (f": {kind}" if len(set(kinds)) == len(kinds) else f" ({number})")


def _store(report: Report, sections: list[Section]) -> Report:
    report.sections = [section.model_dump(mode="json") for section in sections]
    report.calculated_on = max(section.calculated_on or timezone.localdate() for section in sections)
    report.save()
    report.client.announce("reports")
    return report


def create_draft(client: Client, title: str, prose: str, wanted: Wanted, with_household: bool = False) -> Report:
    sections = calculated(client, wanted, with_household)
    title = " ".join(title.split()) or (sections[0].label if len(sections) == 1 else "Property investment report")
    return _store(Report(client=client, title=title, prose=prose), sections)


def sections_of(report: Report) -> list[Section]:
    stored = [Section.model_validate(each) for each in report.sections]
    if all(section.calculated_on for section in stored) or report.issued:
        return stored
    return [_for_a_reader(section, report.calculated_on) for section in stored]


def _for_a_reader(old: Section, day: date) -> Section:
    """The first release stored the chat's wording in a draft. It is replaced wherever no figure would change."""
    with suppress(KeyError, Problem):
        calculator = CALCULATORS[old.calculator]
        if calculate(calculator, old.inputs, day)[1]["summary"] == old.summary:
            return section_of(old.label, calculator, old.inputs, day)
    return old


def _taken_today(client: Client, section: Section, today: date) -> FromHousehold | None:
    if not (section.from_household and (calculator := CALCULATORS.get(section.calculator))):
        return None
    return taken_for(client, calculator, read(calculator, section.inputs), today)


def inputs_of(report: Report) -> list[Seen]:
    """To be worked out again today, with today's household."""
    today = timezone.localdate()
    return [
        Seen(each.calculator, each.inputs, each.label, today, each, _taken_today(report.client, each, today))
        for each in sections_of(report)
    ]


@transaction.atomic
def reword(report: Report, wording: Wording) -> None:
    lock(report)
    report.title = " ".join(wording.title.split())
    if "prose" in wording.model_fields_set:
        report.prose = wording.prose
    report.save()
    report.client.announce("reports")


@transaction.atomic
def recalculate(report: Report) -> None:
    lock(report)
    _store(report, calculated(report.client, inputs_of(report)))


@transaction.atomic
def add_section(report: Report, wanted: SectionInput) -> None:
    """The other sections keep their figures. One that is there already is replaced."""
    [new] = calculated(lock(report).client, [wanted])
    kept = [each for each in sections_of(report) if (each.calculator, each.label) != (new.calculator, new.label)]
    if len(kept) >= MOST_SECTIONS:
        raise Problem(f"A report holds at most {MOST_SECTIONS} sections.")
    _store(report, [*kept, new])


def copy_to_draft(report: Report) -> Report:
    return create_draft(report.client, report.title, report.prose, inputs_of(report))


@transaction.atomic
def delete_draft(report: Report) -> None:
    if lock(report).issued:
        raise Problem("An issued report is a record of what was sent, so it is kept.")
    report.client.announce("reports")
    report.delete()


def document_of(report: Report, issuing: bool = False) -> ReportContent:
    client = report.client
    firm = Firm.objects.filter(user=client.user_id).first() or Firm()
    return ReportContent(
        title=report.title,
        prose=report.prose,
        client="" if client.name == "Me" else client.name,
        firm=firm.name,
        contact=firm.contact,
        logo=bytes(firm.logo),
        calculated_on=report.calculated_on,
        issued_on=timezone.localdate() if issuing else None,
        sections=sections_of(report),
    )


def _to_send(report: Report, issuing: bool = False) -> ReportContent:
    document = document_of(report, issuing)
    if document.nsw_sales("used") and not nsw_sales_licence():
        raise Problem("This draft holds NSW sales, and their licence is no longer confirmed. Recalculate it first.")
    return document


def pdf_of(report: Report) -> bytes:
    from strategies.reports.pdf import as_pdf

    return bytes(report.issue.pdf) if report.issued else as_pdf(_to_send(report))


def workbook_of(report: Report) -> bytes:
    return bytes(report.issue.workbook) if report.issued else as_workbook(_to_send(report))


def issue(report: Report) -> None:
    """Make the files once and keep them. They are drawn before the lock is taken, as that takes a second or two."""
    from strategies.reports.pdf import as_pdf

    document = _to_send(report, issuing=True)
    pdf, workbook = as_pdf(document), as_workbook(document)
    with transaction.atomic():
        latest = lock(Report(id=report.id))
        if latest.issued:
            return
        if (latest.title, latest.prose, latest.sections) != (report.title, report.prose, report.sections):
            raise Problem("The draft changed while it was being issued. Read it again, then issue it.")
        Issue.objects.create(report=latest, pdf=pdf, workbook=workbook)
        report.client.announce("reports")
