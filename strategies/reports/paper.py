"""An A4 page with the firm's letterhead, and the few kinds of thing that a report puts on it."""

import io
import unicodedata
from importlib.resources import files

from fpdf import FPDF
from fpdf.fonts import FontFace
from PIL import Image

from strategies.reports.document import DISCLAIMER, Document, Line, Table
from strategies.reports.prose import blocks

Colour = tuple[int, int, int]
INK: Colour = (27, 38, 34)
MUTED: Colour = (89, 99, 93)
ACCENT: Colour = (23, 92, 72)
RULE: Colour = (218, 221, 214)
TINT: Colour = (243, 246, 241)
LOSS: Colour = (176, 58, 46)
MARGIN = 18
LEADING = 5.2
MISSING = "■"


class Paper(FPDF):
    def __init__(self, document: Document) -> None:
        super().__init__(format="A4")
        self.document = document
        for style, name in (("", "Regular"), ("B", "Semibold")):
            self.add_font("sans", style, str(files("font_source_sans_pro") / "files" / f"SourceSansPro-{name}.ttf"))
        self.glyphs = set(self.fonts["sans"].cmap)  # type: ignore[union-attr]
        self.lost_characters = False
        self.set_margins(MARGIN, 32, MARGIN)
        self.set_auto_page_break(True, 20)
        self.c_margin = 0
        # Otherwise "{nb}" in anyone's text would turn into the number of pages.
        self.alias_nb_pages(None)  # type: ignore[arg-type]

    def normalize_text(self, text: str) -> str:
        """fpdf passes all text through here. Left to itself, it drops what the font lacks without a trace."""
        return "".join(map(self._printable, unicodedata.normalize("NFC", text)))

    def _printable(self, character: str) -> str:
        if character == "\n" or ord(character) in self.glyphs:
            return character
        if character.isspace():
            return " "
        if unicodedata.category(character) in ("Cf", "Cc", "Mn"):
            return ""
        self.lost_characters = True
        return MISSING

    def pen(self, size: float, colour: Colour = INK, bold: bool = False) -> None:
        self.set_font("sans", "B" if bold else "", size)
        self.set_text_color(*colour)

    def clipped(self, text: str, width: float) -> str:
        text = " ".join(text.split())
        while len(text) > 1 and self.get_string_width(text) > width:
            text = text[:-2] + "…"
        return text

    def rule(self, y: float, colour: Colour = RULE, thickness: float = 0.2) -> None:
        self.set_draw_color(*colour)
        self.set_line_width(thickness)
        self.line(MARGIN, y, self.w - MARGIN, y)

    def header(self) -> None:
        document, room = self.document, self.w - 2 * MARGIN
        if document.logo:
            logo = Image.open(io.BytesIO(document.logo))
            scale = min(45 / logo.width, 12 / logo.height)
            width, height = logo.width * scale, logo.height * scale
            self.image(logo, self.w - MARGIN - width, 17 - height / 2, width, height, alt_text=document.firm or "Logo")
            room -= width + 5
        self.pen(13, ACCENT, bold=True)
        self.text(MARGIN, 17, self.clipped(document.firm or "Property report", room))
        self.pen(8.5, MUTED)
        self.text(MARGIN, 21.5, self.clipped(document.contact, room))
        self.rule(25.5, ACCENT, 0.5)

    def footer(self) -> None:
        self.rule(self.h - 15)
        self.pen(8, MUTED)
        self.text(MARGIN, self.h - 10.5, DISCLAIMER)
        page = f"Page {self.page_no()}" if self.document.issued_on else f"DRAFT  ·  Page {self.page_no()}"
        self.text(self.w - MARGIN - self.get_string_width(page), self.h - 10.5, page)

    def make_room(self, height: float) -> None:
        if self.will_page_break(height):
            self.add_page(same=True)

    def paragraph(self, text: str, leading: float = LEADING) -> None:
        self.multi_cell(0, leading, text, align="L", new_x="LMARGIN", new_y="NEXT")

    def chapter(self, text: str) -> None:
        self.make_room(50)
        self.start_section(text)
        self.pen(17, ACCENT, bold=True)
        self.paragraph(text, 8)
        self.ln(2)

    def heading(self, text: str, needs: float = 26) -> None:
        self.ln(3)
        self.make_room(needs)
        self.pen(11.5, bold=True)
        self.paragraph(text, 6)
        self.ln(1)

    def prose(self, markdown: str, size: float = 10.5) -> None:
        for block in blocks(markdown):
            if block.heading:
                self.heading(block.text)
            else:
                self._runs(block.runs, block.marker, size)
                self.ln(1 if block.marker else 2.5)

    def bullets(self, title: str, items: list[str]) -> None:
        if items:
            self.heading(title)
        for item in items:
            self._runs([(item, False)], "•", 9.5)
            self.ln(0.6)

    def _runs(self, runs: list[tuple[str, bool]], marker: str, size: float) -> None:
        leading = size / 2
        self.make_room(2 * leading)
        if marker:
            self.pen(size, ACCENT)
            self.cell(5, leading, marker)
            self.set_left_margin(MARGIN + 5)
        for text, bold in runs:
            self.pen(size, bold=bold)
            self.write(leading, text)
        self.set_left_margin(MARGIN)
        self.ln(leading)

    def tiles(self, lines: list[Line]) -> None:
        self.make_room(24)
        top, width = self.get_y() + 1, (self.epw + 3) / len(lines) - 3
        for index, line in enumerate(lines):
            left, figure = MARGIN + index * (width + 3), str(line.cell)
            self.set_fill_color(*TINT)
            self.rect(left, top, width, 18, "F")
            self.pen(8.5, MUTED)
            self.text(left + 3, top + 6, self.clipped(line.label, width - 5))
            self.pen(15 if len(figure) < 14 else 11, LOSS if figure.startswith("−") else ACCENT, bold=True)
            self.text(left + 3, top + 13.5, figure)
        self.set_y(top + 20)

    def pairs(self, title: str, lines: list[Line]) -> None:
        """Labels and figures in two columns, read downwards."""
        if not lines:
            return
        half = (len(lines) + 1) // 2
        self.heading(title, min(12 + half * 6.5, 70))
        self.pen(9.5)
        self.set_draw_color(*RULE)
        self.set_line_width(0.2)
        self.set_fill_color(255)
        with self.table(
            col_widths=(52, 31, 8, 52, 31), text_align=("L", "R", "L", "L", "R"), first_row_as_headings=False,
            borders_layout="NONE", line_height=4.4, padding=(1, 0),
        ) as table:  # fmt: skip
            for index in range(half):
                row = table.row()
                for side, line in enumerate(lines[index::half]):
                    if side:
                        row.cell("")
                    row.cell(line.label, style=FontFace(color=MUTED), border="BOTTOM")
                    row.cell(str(line.cell), style=FontFace(emphasis="B"), border="BOTTOM")

    def grid(self, table: Table) -> None:
        size = 9.5 if len(table.headings) <= 5 else 8.5 if len(table.headings) <= 8 else 7.5
        self.heading(table.title, min(20 + len(table.rows) * 6, 90))
        self.pen(size, bold=True)
        texts = [[str(cell) for cell in row] for row in table.rows]
        widths = [
            min(max(map(self.get_string_width, [*heading.split(), *column])), 70) + 4
            for heading, *column in zip(table.headings, *texts, strict=True)
        ]
        self.pen(size)
        self.set_fill_color(255)
        with self.table(
            col_widths=widths, text_align=["R" if numeric else "L" for _, numeric in table.columns],
            headings_style=FontFace(emphasis="B", color=255, fill_color=ACCENT), borders_layout="NONE",
            cell_fill_color=TINT, cell_fill_mode="EVEN_ROWS", line_height=size * 0.45, padding=(1, 1.3),
        ) as drawn:  # fmt: skip
            drawn.row(table.headings)
            for row in texts:
                cells = drawn.row()
                for text in row:
                    cells.cell(text, style=FontFace(color=LOSS) if text.startswith("−$") else None)
        self.ln(2)
