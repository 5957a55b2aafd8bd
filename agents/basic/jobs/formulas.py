"""Sums that need no calculator. Each is an expression for `work_out`, so the user sees the working."""

import re
import tomllib
from datetime import date
from functools import partial
from pathlib import Path

from agents.basic.ask import Json
from agents.basic.form import Form
from agents.basic.job import COSTS, LOAN, PERSON, RUNNING, STORY, Job, names
from agents.basic.reading.message import EACH, Reading
from strategies.finance.rulebook import rule
from strategies.finance.years import days_between, financial_year, year_name, year_start

_TERM = re.compile(r"([{\[])([\w ]+)[}\]]")
_ANY_DEAL = PERSON | LOAN | RUNNING | names("price value purchase_date start_date settlement_date year year_built")
_ARITHMETIC = re.compile(r"[\d$(][\d$,.%km() ]*(?:(?:\*\*|[-+*/x×÷^]) ?[\d$(][\d$,.%km() ]*)+")


def _formula(name: str, row: Json) -> Job:
    sums = [each | {"of": re.sub(r"\bcosts\b", " ".join(COSTS), each["of"])} for each in row.pop("sums")]
    taken = names(" ".join(facts for each in sums for _, facts in _TERM.findall(each["of"])))
    background = PERSON if "hold_years" in taken else PERSON | STORY
    row |= {"beside": background - taken - set(row.get("means", ())) | set(row.get("beside", ()))}
    row |= {"by_size": tuple(row.get("by_size", ())), "minds": names("money percent weeks days")}
    return Job(name, tool="work_out", prepare=partial(_work, sums=sums), **row)


def _lacking(form: Form, expression: str) -> list[str]:
    needed = (facts.split() for bracket, facts in _TERM.findall(expression) if bracket == "{")
    return [facts[0] for facts in needed if not any(map(form.ask.all_of, facts))]


def _work(form: Form, sums: list[Json]) -> None:
    wanted = [each for each in sums if "when" not in each or form.ask.has(each["when"])]
    first, *rest = [each for each in wanted if not _lacking(form, each["of"])] or wanted[:1]
    form.given |= _sum(form, first["of"], first["label"], first.get("unit", "money"))
    others = {each["label"]: _sum(form, each["of"], each["label"], each.get("unit", "money")) for each in rest}
    form.variants = {"": {}, **others} if others else {}


def _sum(form: Form, expression: str, label: str, unit: str = "money") -> Json:
    """formulas.toml explains the brackets. Two values of a lone fact are not added: the user is asked which."""

    def written(term: re.Match[str]) -> str:
        facts = term[2].split()
        form.account_for(*facts, *(fact + EACH for fact in facts if len(facts) > 1))
        values = [str(value) for fact in facts for value in form.ask.all_of(fact)] or ["0"]
        return f"({' + '.join(values)})" if len(values) > 1 else values[0]

    form.asking += _lacking(form, expression)
    expression = _TERM.sub(written, expression)
    return {"expression": f"round({expression}, 1)" if unit == "number" else expression, "label": label, "unit": unit}


def _write(form: Form, expression: str, label: str) -> None:
    form.given |= _sum(form, expression, label)


def _also_part_year(form: Form, label: str) -> None:
    """The first financial year's share, by days."""
    if (day := next((fact for fact in ("start_date", "purchase_date") if fact in form.known), None)) is None:
        return
    began = date.fromisoformat(form.known[day])
    year, whole = financial_year(began), form.given["expression"]
    days = days_between(began, year_start(year + 1)) - 1
    if days < 365 and "assumed" not in form.ask.said[day] and not form.missing:
        part = {"expression": f"{whole} * {days} / 365", "label": f"{label} in {year_name(year)}, for {days} days"}
        form.variants = {"year": {}, "part": part}
        form.account_for(day)


def _building(form: Form) -> None:
    built = form.known.get("year_built")
    works = rule("investment.capital_works")
    _write(form, f"{{build_cost}} * {works['rate']}%", "The building write-off for a full year")
    if built and built[:4] <= str(works.starts.year):
        form.known["old_building"] = True
    form.account_for("year_built")
    _also_part_year(form, "The write-off")


def _borrowing_costs(form: Form) -> None:
    years = min(rule("investment.borrowing_costs")["years"], form.known.get("loan_years", 30))
    _write(form, f"{{lmi loan_fees}} / {years}", f"The deduction for each full year, over {years} years")


def _margin_scheme(form: Form) -> None:
    parts = (100 + rule("ventures.gst")["rate"]) / rule("ventures.gst")["rate"]
    _write(form, f"({{sale_price}} - {{price}}) / {parts}", "GST under the margin scheme, before credits")
    if form.ask.has(r"withh\w+|hold back|at settlement") and not form.missing:
        held = f"{form.known['sale_price']} * {rule('ventures.gst')['margin_withholding']}%"
        form.variants = {"gst": {}, "held": {"expression": held, "label": "What the buyer withholds at settlement"}}


def _as_typed(reading: Reading, earlier: Json) -> None:
    found = max(_ARITHMETIC.finditer(reading.text), key=lambda each: len(each[0]), default=None)
    reading.numbers = [each for each in reading.numbers if not (found and each.quantity.start in range(*found.span()))]


def _arithmetic(form: Form) -> None:
    if typed := max(_ARITHMETIC.findall(form.ask.text), key=len, default=""):
        form.known["expression"] = typed.strip(" ,.").replace("x", "*")
    form.need("expression")
    form.given |= {"expression": form.known.get("expression", ""), "label": "", "unit": "number"}


_SUM = partial(Job, tool="work_out", beside=_ANY_DEAL)
_PLAIN = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
JOBS = [
    *(_formula(name, row) for name, row in _PLAIN.items()),
    _SUM(
        "building",
        only_with=r"deprec|write|capital works|div",
        prepare=_building,
        beside=_ANY_DEAL | names("land_value"),
        circumstances=names("old_building part_private joint"),
        entry="capital-works-rate",
    ),
    _SUM(
        "borrowing_costs",
        only_with=r"(?=.*(claim|deduct|writ)).*(lmi|insurance|borrowing cost|fee)",
        prepare=_borrowing_costs,
        circumstances=names("part_private mixed_loan"),
        entry="borrowing-costs",
    ),
    _SUM(
        "margin_scheme",
        only_with=r"(?<!use the )margin scheme",
        prepare=_margin_scheme,
        beside=names("build_cost renovation purchase_date"),
        by_size=("price", "sale_price"),
        means={"land_value": "price"},
        entry="margin-scheme",
    ),
    _SUM(
        "arithmetic", only_with=r"[\d)%k] ?[-+*/x×÷^]+ ?[$(\d]", prepare=_arithmetic, relabel=_as_typed, continues=False
    ),
]
