"""An A4 page with the firm's letterhead, and the few kinds of thing that a report puts on it."""

import io
import unicodedata
from importlib.resources import files

from fpdf import FPDF
from PIL import Image

from properties.display.markdown import to_blocks
from strategies.reports.document import DISCLAIMER, ReportContent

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


class ReportPdf(FPDF):
    def __init__(self, document: ReportContent) -> None:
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
        if text.isascii() and text.isprintable():
            return text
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
        """A long name or contact line wraps, and the page begins lower."""
        document, room = self.document, self.w - 2 * MARGIN
        if document.logo:
            logo = Image.open(io.BytesIO(document.logo))
            scale = min(45 / logo.width, 12 / logo.height)
            width, height = logo.width * scale, logo.height * scale
            self.image(logo, self.w - MARGIN - width, 17 - height / 2, width, height, alt_text=document.firm or "Logo")
            room -= width + 5
        self.set_xy(MARGIN, 12.5)
        self.pen(13, ACCENT, bold=True)
        self.multi_cell(room, 5.6, " ".join(document.firm.split()) or "Property report", align="L")
        self.set_x(MARGIN)
        self.pen(8.5, MUTED)
        self.multi_cell(room, 4, " ".join(document.contact.split()), align="L")
        bottom = max(25.5, self.get_y() + 2.5)
        self.rule(bottom, ACCENT, 0.5)
        self.set_y(bottom + 6.5)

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
        for block in to_blocks(markdown):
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
            word, room = text.partition(" ")[0], self.w - self.r_margin - self.x - 2 * self.c_margin
            if self.x > self.l_margin and self.get_string_width(word) > room:
                self.ln(leading)  # `write` would split the word, and an amount with it
            self.write(leading, text)
        self.set_left_margin(MARGIN)
        self.ln(leading)
