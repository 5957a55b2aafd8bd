"""The report as a PDF. Import this on use: fpdf is slow to load."""

from strategies.layouts.parts import Table
from strategies.layouts.side_by_side import KEY_FIGURES, OTHER_FIGURES
from strategies.reports.document import ReportContent, Section
from strategies.reports.pdf_charts import draw
from strategies.reports.pdf_pages import MISSING, MUTED, ReportPdf
from strategies.reports.pdf_tables import grid, pairs, tiles

MOST_COLUMNS = 9
MOST_ROWS = 64


def as_pdf(document: ReportContent) -> bytes:
    pdf = ReportPdf(document)
    pdf.set_title(document.title)
    pdf.set_author(document.firm)
    pdf.set_creator("Propure")
    pdf.set_lang("en-AU")
    pdf.add_page()
    _opening(pdf, document)
    for section in document.sections:
        _section(pdf, section)
    _closing(pdf, document)
    return bytes(pdf.output())


def _opening(pdf: ReportPdf, document: ReportContent) -> None:
    pdf.ln(4)
    pdf.pen(25, bold=True)
    pdf.paragraph(document.title, 11)
    pdf.ln(1)
    pdf.pen(10, MUTED)
    pdf.paragraph(document.byline)
    pdf.ln(6)
    pdf.prose(document.prose)
    if len(document.sections) > 1:
        for section in document.sections:
            pdf.heading(section.label)
            pdf.prose(section.summary)
    if differences := document.differences:
        pdf.ln(6)
        pdf.chapter("Where they differ")
    for table in differences:
        grid(pdf, table)
    pdf.ln(2)


def _section(pdf: ReportPdf, section: Section) -> None:
    if len(pdf.document.sections) > 1:
        pdf.ln(8)
        pdf.make_room(110)
        pdf.chapter(section.label)
        if dateline := pdf.document.dateline(section):
            pdf.pen(9.5, MUTED)
            pdf.paragraph(dateline)
    else:
        pdf.heading("The result" if section.label == pdf.document.title else section.label)
        pdf.prose(section.summary)
    tiles(pdf, section.headlines)
    _tables(pdf, [table for table in section.tables if not table.folded])
    for chart in section.charts:
        draw(pdf, chart)
    _tables(pdf, [table for table in section.tables if table.folded])
    pairs(pdf, OTHER_FIGURES if section.headlines else KEY_FIGURES, section.figures)
    pairs(pdf, "What was entered", section.given)
    brief = [line for line in section.assumptions if len(str(line.cell)) <= 20]
    pairs(pdf, "Assumptions", brief)
    pdf.bullets("Also assumed" if brief else "Assumptions", [str(x) for x in section.assumptions if x not in brief])


def _tables(pdf: ReportPdf, tables: list[Table]) -> None:
    for table in tables:
        if len(table.rows) > MOST_ROWS:
            pdf.bullets(table.title, [f"All {len(table.rows)} rows are in the workbook."])
        else:
            for part in _narrow(_without_nil_columns(table)):
                grid(pdf, part)


def _without_nil_columns(table: Table) -> Table:
    if len(table.headings) <= MOST_COLUMNS:
        return table
    kept = [index for index in range(len(table.headings)) if any(row[index].value != 0 for row in table.rows)]
    return Table(
        title=table.title,
        headings=[table.headings[index] for index in kept],
        rows=[[row[index] for index in kept] for row in table.rows],
    )


def _narrow(table: Table) -> list[Table]:
    """A wide table in even parts that fit the page, each led by the first column."""
    rest = len(table.headings) - 1
    if rest < MOST_COLUMNS:
        return [table]
    parts = -(-rest // (MOST_COLUMNS - 1))
    size = -(-rest // parts)
    return [
        Table(
            title=table.title if start == 1 else f"{table.title}, continued",
            headings=[table.headings[0], *table.headings[start : start + size]],
            rows=[[row[0], *row[start : start + size]] for row in table.rows],
        )
        for start in range(1, rest + 1, size)
    ]


def _closing(pdf: ReportPdf, document: ReportContent) -> None:
    pdf.ln(8)
    pdf.chapter("Before you decide")
    pdf.bullets("Risks and cautions", document.risks)
    pdf.bullets("What was not checked", document.not_checked)
    pdf.bullets("Sources and dates", document.sources)
    if pdf.lost_characters:
        pdf.ln(4)
        pdf.pen(8.5, MUTED)
        pdf.paragraph(f"{MISSING} stands for a character that this typeface lacks. The workbook has the full text.")
