"""Markdown from models, users and strangers as HTML in which nothing runs and nothing is fetched."""

import re

import nh3
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        """Web addresses, mail and our own pages. A browser reads `//host` and `/\\host` as another site."""
        return bool(re.match(r"https?://|mailto:|/(?![/\\])", url.strip(), re.I))


_parser = _Parser("commonmark", {"html": False, "breaks": True}).enable(["table", "strikethrough"]).disable("image")
_cleaner = nh3.Cleaner(
    tags={
        *("a", "blockquote", "br", "code", "em", "h3", "hr", "li", "ol", "p", "pre", "s", "strong", "ul"),
        *("table", "tbody", "td", "th", "thead", "tr"),
    },
    attributes={"a": {"href"}, "ol": {"start"}},
    allowed_classes={"td": {"num"}, "th": {"num"}},
    url_schemes={"http", "https", "mailto"},
    link_rel="noopener noreferrer nofollow",
)


def to_html(text: str) -> SafeString:
    tokens = _parser.parse(text)
    for token in tokens:
        if token.type.startswith("heading_"):
            token.tag = "h3"  # The page owns the higher levels.
        elif token.attrGet("style") == "text-align:right":
            token.attrSet("class", "num")
    html = _cleaner.clean(_parser.renderer.render(tokens, _parser.options, {}))
    return mark_safe(
        html.replace("<table>", '<div class="scroll" tabindex="0"><table>').replace("</table>", "</table></div>")
    )
