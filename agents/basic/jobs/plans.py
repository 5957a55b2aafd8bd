"""Starting the find-and-stress plan, and saying what came of a plan."""

import re

from agents.basic import cautions, wording
from agents.basic.desk import Desk, Json, Outcome, steps_of
from agents.basic.jobs.market import area_not_searched, note_best, rank, search_area
from agents.basic.understanding import Ask
from agents.plan_templates import ORDINALS, Finance
from properties.formats import money, percent
from properties.text import literal

_SAVING = r"\b(?:save|(?<!\ba )short ?list|watch ?list|my list|bookmark|(?:keep|store|pin) (?:the|whichever))"


def find_and_stress(ask: Ask, desk: Desk) -> str:
    known = ask.known
    inputs = search_area(ask) | {name: known.get(name) for name in (*Finance.model_fields, "rate_rise", "count")}
    inputs["taxable_income"] = known.get("income", desk.profile.get("annual_income"))
    inputs["count"] = min(known["count"], len(ORDINALS)) if "count" in known else None
    refused = re.search(rf"(?:n't|\bdont|\bnot|\bno need to) (?:{_SAVING})", ask.text)
    inputs["save"] = bool(re.search(_SAVING, ask.text)) and not refused
    steps = desk.plan("find_and_stress_test", inputs)
    if steps is None:
        return wording.paragraphs(rank(ask, desk), "Plans are turned off, so ask me to stress or save one by name.")
    unused = cautions.not_used(ask, [*inputs, "budget", "distance", "income"], ignoring=["age"])
    return wording.paragraphs(unused, area_not_searched(ask), _stressed(ask, steps))


def _stressed(ask: Ask, steps: dict[str, Json]) -> str:
    ranking = steps.get("rank") or steps["plan"]
    rows = ranking.get("results")
    saved = steps["save"].get("summary", "Nothing was saved to your shortlist.") if "save" in steps else ""
    compared = steps.get("compare", {}).get("summary")
    if not rows:
        return wording.summary(ranking)
    note_best(ask, rows[0])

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


def started_by_a_button(ask: Ask, plan: Outcome) -> str:
    steps = steps_of(plan.result)
    if plan.input.get("template") == "find_and_stress_test":
        return _stressed(ask, steps)
    return wording.paragraphs(*dict.fromkeys(map(wording.summary, steps.values())))
