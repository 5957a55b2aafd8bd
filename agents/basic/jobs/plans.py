"""Starting the find-and-stress plan, and saying what came of a plan."""

import re

from agents.basic import wording
from agents.basic.ask import Ask, Json
from agents.basic.job import Job, names
from agents.basic.jobs.market import area_not_searched, cautions, note_ranking, rank, search_area
from agents.basic.jobs.saved_work import picked
from agents.basic.turn import ToolRun, Turn, steps_of
from agents.plan_templates import ORDINALS, Finance
from properties.formats import money, percent
from properties.lib.text import literal

_SAVING = r"save|add|(?<!\ba )short ?list|watch ?list|my list|bookmark|(?:keep|store|pin) (?:the|whichever)"
_TAKES = names("budget distance income count rate_rise deposit_percent interest_rate places state property_type")


def find_and_stress(ask: Ask, turn: Turn) -> str:
    known = ask.known
    inputs = search_area(ask) | {name: known.get(name) for name in (*Finance.model_fields, "rate_rise", "count")}
    inputs["taxable_income"] = known.get("income")
    inputs["count"] = min(known["count"], len(ORDINALS)) if "count" in known else None
    inputs["save"] = ask.has(_SAVING) and not ask.has(rf"(?:do ?n'?t|not|no need to|without) (?:{_SAVING}|saving)")
    if inputs["save"]:
        asked_for = re.split(rf"\b(?:{_SAVING})\b", ask.text, maxsplit=1)[1]
        inputs["save_ranks"] = [place + 1 for place in picked(asked_for, inputs["count"] or 3)]
    steps = turn.plan("find_and_stress_test", inputs)
    if steps is None:
        return wording.paragraphs(rank(ask, turn), "Plans are turned off, so ask me to stress or save one by name.")
    return wording.paragraphs(cautions(ask, _TAKES), area_not_searched(ask), _stressed(ask, steps))


def _stressed(ask: Ask, steps: dict[str, Json]) -> str:
    ranking = steps.get("rank") or steps["plan"]
    rows = ranking.get("results")
    saves = (result for key, result in steps.items() if key.startswith("save"))
    saved = " ".join(dict.fromkeys(each.get("summary", "Nothing was saved to your shortlist.") for each in saves))
    compared = steps.get("compare", {}).get("summary")
    if not rows:
        return wording.summary(ranking)
    note_ranking(ask, rows)

    def weekly(key: str, name: str) -> str:
        return money(steps[key][name]) if name in steps.get(key, {}) else "not run"

    table = [
        [
            literal(f"{row['suburb']} {row['state']}"),
            percent(row["gross_yield"]),
            weekly(f"analyse{number}", "weekly_cash_flow"),
            weekly(f"stress{number}", "stressed_weekly_cash_flow"),
            steps.get(f"stress{number}", {}).get("rating", "not run"),
        ]
        for number, row in enumerate(rows, 1)
    ]
    rise = f"rates up {ask.said['rate_rise']}" if "rate_rise" in ask.said else "higher rates"
    return wording.paragraphs(
        wording.summary(ranking),
        "Bought at the median price and let at the median rent, before tax:",
        wording.table(["Suburb", "Gross yield", "Cash flow a week", f"With {rise}", "Risk"], table),
        compared,
        saved,
    )


def started_by_a_button(ask: Ask, plan: ToolRun) -> str:
    steps = steps_of(plan.result)
    if plan.input.get("template") == "find_and_stress_test":
        return _stressed(ask, steps)
    return wording.paragraphs(*dict.fromkeys(map(wording.summary, steps.values())))


JOBS = [
    Job(
        "find_and_stress",
        find_and_stress,
        takes=_TAKES,
        by_size=("budget", "rate_rise", "count"),
        about_places=True,
        named_by=r"(?:suburbs|areas|towns)\b.*\b(?:stress\w*|cope|rates? (?:rises?|go up))",
    )
]
