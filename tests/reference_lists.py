"""Writes the lists of settings and tools from the code: `python -m tests.reference_lists`."""

import os
import re
from pathlib import Path

import django

DOCS = Path(__file__).resolve().parents[1] / "docs"
WRITTEN = "<!-- Written from the code by `python -m tests.reference_lists`. -->"


def page(title, opening, *rows):
    heading, *body = (f"| {' | '.join(row)} |" for row in rows)
    return "\n".join([WRITTEN, f"# {title}", "", opening, "", heading, "|---" * len(rows[0]) + "|", *body, ""])


def settings_page():
    from agents.roster import roster
    from propure.environment import DESCRIBED

    return page(
        "Settings",
        "Set these in the environment, or in a `.env` file in the folder that you start from, then restart. A\n"
        "[model](models.md) or search provider's own key goes by its usual name, such as `ANTHROPIC_API_KEY`.\n\n"
        f"`<AGENT>` is one of {', '.join(f'`{name.upper()}`' for name in sorted(roster()))}.",
        ("Name", "Default", "Meaning"),
        *((f"`{name}`", default and f"`{default}`", meaning) for name, (default, meaning) in DESCRIBED.items()),
    )


def tools_page():
    from agents.roster import roster
    from agents.tools.registry import all_tools
    from properties.lib.schemas import flat_schema

    def row(tool):
        notes = {"Writes": tool.writes, "May ask approval in chat": tool.approval, "Agents only": tool.conversational}
        return (
            f"`{tool.name}`",
            re.split(r"(?<=\.) (?=[A-Z`])", tool.description)[0],
            ", ".join(f"`{name}`" for name in flat_schema(tool.input_model).get("required", ())),
            ", ".join(roster()[name].title for name in sorted(tool.agents)),
            ". ".join(note for note, holds in notes.items() if holds),
        )

    return page(
        "Tools",
        "A tool is one thing that Propure can work out, look up or save. Pipe a line of JSON to `propure tool NAME`,\n"
        "or call it through the [API](api.md), whose schema has every input and result. A tool marked *Agents only*\n"
        "works only inside a conversation.\n\n"
        "**Requires** lists the inputs that are always needed; a tool says when it needs more. **Agents** lists who\n"
        "may call it in the chat, where the Orchestrator also gets the calculators that fit the message.",
        ("Tool", "Does", "Requires", "Agents", "Notes"),
        *(row(tool) for _, tool in sorted(all_tools().items())),
    )


PAGES = {"settings.md": settings_page, "tools.md": tools_page}

if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "propure.settings"
    django.setup()
    for name, text in PAGES.items():
        (DOCS / name).write_text(text(), encoding="utf-8")
