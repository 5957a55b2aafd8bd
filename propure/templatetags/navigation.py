"""The sections of the site, and the pages in each."""

from typing import NamedTuple

from django import template

register = template.Library()

SECTIONS = {
    "Chat": {"/": "Chat"},
    "Strategy": {
        "/profile": "Profile",
        "/strategies": "Strategies",
        "/shortlist": "Shortlist",
        "/checklist": "Due diligence",
    },
    "Research": {
        "/suburbs": "Suburbs",
        "/listings": "Listings",
        "/screening": "Screening",
        "/map": "Map",
        "/appraisal": "Appraisal",
        "/address": "Check an address",
        "/data": "Market data",
        "/guide": "Guide",
    },
    "Analyse": {"/calculators": "Calculators", "/scenarios": "Scenarios", "/compare": "Compare"},
    "Portfolio": {"/portfolio": "Portfolio", "/plan": "Long-term plan"},
    "Reports": {"/reports": "Reports"},
}


class Link(NamedTuple):
    path: str
    label: str
    current: bool


def _page(path: str) -> str:
    first = path.strip("/").split("/")[0]
    return "/" if first == "chat" else f"/{first}"


@register.simple_tag
def sections(path: str) -> list[Link]:
    return [Link(next(iter(pages)), label, _page(path) in pages) for label, pages in SECTIONS.items()]


@register.simple_tag
def pages_beside(path: str) -> list[Link]:
    here = _page(path)
    pages = next((pages for pages in SECTIONS.values() if here in pages and len(pages) > 1), {})
    return [Link(page, label, page == here) for page, label in pages.items()]
