"""The little Markdown that a report keeps: headings, paragraphs, lists and bold. All else is plain text."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Block:
    runs: list[tuple[str, bool]]  # text, and whether it is bold
    heading: bool = False
    marker: str = ""  # a list item's bullet or number

    @property
    def text(self) -> str:
        return "".join(text for text, _ in self.runs)


def blocks(markdown: str) -> list[Block]:
    from markdown_it import MarkdownIt

    parser = MarkdownIt("zero").enable(["heading", "list", "emphasis", "newline", "escape", "link"])
    found = []
    heading, marker = False, ""
    for token in parser.parse(markdown):
        if token.type == "heading_open":
            heading = True
        elif token.type == "list_item_open":
            marker = f"{token.info}." if token.info else "•"
        elif token.type == "inline":
            runs, bold, address = [], False, ""
            for piece in token.children or []:
                if piece.type in ("strong_open", "strong_close"):
                    bold = piece.type == "strong_open"
                elif piece.type == "link_open":
                    address = str(piece.attrGet("href"))
                elif piece.type == "link_close" and address.startswith("http"):
                    runs.append((f" ({address})", False))
                elif text := "\n" if piece.type.endswith("break") else piece.content:
                    runs.append((text, bold))
            found.append(Block(runs, heading, marker))
            heading, marker = False, ""
    return found


def plain(markdown: str) -> list[str]:
    return [f"{block.marker} {block.text}".strip() for block in blocks(markdown)]
