"""The report as an Excel workbook: a page of text, a sheet for each section, and its notes."""

from properties.display.markdown import to_lines
from strategies.layouts.parts import Line
from strategies.layouts.side_by_side import KEY_FIGURES, OTHER_FIGURES
from strategies.reports.document import DISCLAIMER, ReportContent, Section
from strategies.reports.excel import Book


def as_workbook(document: ReportContent) -> bytes:
    book = Book()
    book.workbook.set_properties({"title": document.title, "author": document.firm})
    book.new_sheet("Summary", [120])
    book.line(document.title, style="title")
    for text in filter(None, (document.firm, document.contact, document.byline, DISCLAIMER)):
        book.line(text)
    _notes(book, "Overview", to_lines(document.prose))
    for section in document.sections:
        _notes(book, section.label, to_lines(section.summary))

    if differences := document.differences:
        book.new_sheet("Where they differ", [44, *[22] * len(document.sections)])
        book.line("Where they differ", style="title")
    for table in differences:
        book.heading(table.title)
        book.table(table)
    for section in document.sections:
        _section(book, section, document.dateline(section))

    book.new_sheet("Assumptions and sources", [120])
    book.line("Assumptions and sources", style="title")
    for section in document.sections:
        _notes(book, f"Assumptions: {section.label}", list(map(str, section.assumptions)))
    _notes(book, "Risks and cautions", document.risks)
    _notes(book, "What was not checked", document.not_checked)
    _notes(book, "Sources and dates", document.sources)
    return book.finished()


def _notes(book: Book, title: str, notes: list[str]) -> None:
    if notes:
        book.heading(title)
    for note in notes:
        book.line(note, style="wrapped")


def _section(book: Book, section: Section, dateline: str) -> None:
    book.new_sheet(section.label, [44, *[16] * max([2, *(len(table.headings) for table in section.tables)])])
    book.line(section.label, style="title")
    if dateline:
        book.line(dateline)
    _lines(book, KEY_FIGURES, section.headlines)
    for table in section.tables:
        book.heading(table.title)
        book.table(table)
    _lines(book, OTHER_FIGURES if section.headlines else KEY_FIGURES, section.figures)
    _lines(book, "What was entered", section.given)


def _lines(book: Book, title: str, lines: list[Line]) -> None:
    if lines:
        book.heading(title)
    for line in lines:
        book.line(line.label, line.cell, line.note)
