"""One layout serves the card, Compare, the PDF and the workbook."""

import ast
import json
import random
import re
from datetime import timedelta
from html import unescape

import pytest
from django.conf import settings
from django.utils import timezone
from django.utils.html import strip_tags

from agents.tools.registry import all_tools
from properties.lib.schemas import flat_schema
from properties.shapes import Money
from properties.templatetags.cards import tool_card
from strategies.calculators import CALCULATORS
from strategies.finance.purchase.duty import Duty
from strategies.layouts import taxes
from strategies.layouts.arranging import Arrangement
from strategies.layouts.results import layout_of
from strategies.reports import drafting
from strategies.reports.models import Firm, Report
from strategies.reports.sections import section_of
from strategies.scenarios import saving
from strategies.scenarios.models import Scenario
from tests.support.calculators import TODAY, figures, warns, work
from tests.support.reports import EXAMPLES, HOUSE, pdf_text, sheets

BARE = {"purchase_price": 650_000, "weekly_rent": 600}
SLIPS = BARE | {"interest_rate": 0.065, "deposit_percent": 0.2, "weekly_rent": 31_200, "annual_expenses": 1, "water": 5}
SPARSE = [
    *EXAMPLES.items(),
    *((name, given) for name in ("calculate_cash_flow", "calculate_roi", "assess_risk") for given in (BARE, SLIPS)),
    (
        "calculate_roi",
        BARE | {"state": "VIC", "contract_date": "2026-05-12", "construction_cost": 1e5, "year_built": 1987},
    ),
    ("calculate_stamp_duty", {"state": "QLD", "price": 650}),
    ("calculate_land_tax", {"state": "ACT", "land_value": 3e5, "other_land_value": 1e5, "perth_metro": True}),
    ("calculate_income_tax", {"taxable_income": 90_000, "year": "2027-28"}),
    ("calculate_borrowing_power", {"annual_income": 2e5, "existing_debt": 3e5, "monthly_housing_cost": 2000}),
    ("calculate_commercial", {"state": "SA", "purchase_price": 1.2e6, "net_rent": 1500}),
    ("check_smsf", {"purchase_price": 5e5}),
    ("calculate_borrowing_power", {"household_income": 2e5}),
    ("calculate_portfolio", {"holdings": [{"value": 9e5, "state": "WA", "land_value": 5e5}], "annual_income": 2e5}),
]
FOR_THE_KEYBOARD = re.compile(
    r"\?|\w_\w|\b(?:[Gg]ive (?:the|your|it|each|only one)|you give|enter|was read|ignored|irr)\b"
)


def plain(html):
    return " ".join(unescape(strip_tags(html.replace("<", " <"))).split())


def cells(layout):
    lines = [line.cell for line in layout.headlines + layout.figures]
    return lines + [cell for table in layout.tables for row in table.rows for cell in row]


def varied(chance):
    price, state = chance.randrange(300, 2000) * 1000, chance.choice(["NSW", "VIC", "QLD", "WA", "ACT"])
    buying = {"state": state, "purchase_price": price, "deposit_percent": chance.choice([10, 20, 100])}
    deal = buying | {
        "weekly_rent": chance.randrange(0, 900),
        "land_value": price // 2,
        "property_type": chance.choice(["house", "unit"]),
    }
    sold = chance.choice(["2026-12-01", "2031-03-01"])
    sale = {"purchase_date": chance.choice(["1984-01-01", "2019-05-01"]), "sale_date": sold, "cost_base": price}
    yield from (("calculate_cash_flow", deal), ("calculate_roi", deal | {"hold_years": 3}))
    yield "calculate_buying_costs", buying | {"foreign": chance.random() < 0.5}
    yield "calculate_cgt", sale | {"sale_proceeds": chance.randrange(300, 2500) * 1000, "capital_losses": 20_000}
    yield "calculate_income_tax", {"taxable_income": price // 20, "work_income": 15_000, "year": "2027-28"}
    yield "calculate_land_tax", {"state": state, "land_value": price, "foreign": True, "perth_metro": True}
    yield "calculate_borrowing_power", {"savings": price // 5, "deposit_percent": 10}


def test_every_sum_adds_up():
    chance, checked = random.Random(1), 0
    for name, given in [*SPARSE, *(case for _ in range(20) for case in varied(chance))]:
        for table in (each for each in layout_of(name, figures(name, **given)).tables if each.adds_up):
            for *terms, total in list(zip(*table.rows, strict=True))[1:]:
                assert sum(cell.value for cell in terms) == pytest.approx(total.value, abs=0.05), (name, given)
                checked += 1
    assert checked > 120


@pytest.mark.parametrize("name", EXAMPLES)
def test_each_figure_of_a_result_is_on_its_card_in_compare_and_in_both_files(name, call, pages):
    result = call(name, **EXAMPLES[name])
    layout, fields = layout_of(name, result), flat_schema(CALCULATORS[name].result_model, "serialization")["properties"]
    amounts = {abs(cell.value) for cell in cells(layout) if cell.unit and cell.value is not None}
    notes = " ".join(line.note for line in layout.headlines)
    for field in (field for field, about in fields.items() if "x-unit" in about and result[field]):
        assert abs(result[field]) in amounts or f"{result[field]:.2f}" in notes, field

    scenario = call("save_scenario", calculator=name, inputs=EXAMPLES[name], name="Mine")["scenarios"][0]["scenario_id"]
    draft = call("create_report")
    short = layout.model_copy(update={"tables": [table for table in layout.tables if len(table.rows) <= 64]})
    shown = {
        "card": plain(tool_card(all_tools()[name], EXAMPLES[name], result)),
        "compare": plain(pages.get(f"/compare?scenario={scenario}", follow=True).text),
        "pdf": pdf_text(pages.get(draft["pdf_url"], follow=True).content),
    }
    for where, text in shown.items():
        assert not [str(cell) for cell in cells(short) if cell.unit and cell.value and str(cell) not in text], where
    in_workbook = {
        value for row in sheets(pages.get(draft["workbook_url"], follow=True).content)["Mine"] for value in row
    }
    assert {cell.value for cell in cells(layout) if cell.unit and cell.value is not None} <= in_workbook


def test_a_field_that_no_layout_places_is_still_shown():
    class WithFees(Duty):
        search_fees: Money

    result = figures("calculate_stamp_duty", state="SA", price=750_000) | {"search_fees": 7700}
    taxes.stamp_duty(arrangement := Arrangement(result, flat_schema(WithFees, "serialization")))
    assert "Search fees: $7,700" in map(str, arrangement.finished().figures)


@pytest.mark.parametrize(("name", "given"), SPARSE)
def test_a_report_asks_its_reader_for_nothing_and_names_no_input(name, given):
    section = section_of("Mine", CALCULATORS[name], given, TODAY)
    texts = [section.summary, *section.risks, *section.not_checked, *map(str, cells(section))]
    texts += [
        f"{line} {line.note}" for line in section.headlines + section.figures + section.given + section.assumptions
    ]
    texts += [text for table in section.tables for text in (table.title, table.note, *table.headings)]
    assert not [text for text in texts if FOR_THE_KEYBOARD.search(text)]


def test_a_warning_that_asks_for_an_input_is_written_as_a_prompt():
    sources = (ast.parse(path.read_text("utf-8")) for path in (settings.BASE_DIR / "strategies").rglob("*.py"))
    calls = (node for source in sources for node in ast.walk(source) if isinstance(node, ast.Call))
    warnings = [call.args[0] for call in calls if getattr(call.func, "attr", "") == "warn"]
    parts = (part for each in warnings for part in (each.values if isinstance(each, ast.JoinedStr) else [each]))
    texts = [part.value for part in parts if isinstance(part, ast.Constant)]
    assert len(texts) > 50 and not [text for text in texts if FOR_THE_KEYBOARD.search(text)]


def test_what_the_chat_asks_for_is_still_a_caution_in_the_report():
    result = work("calculate_cash_flow", **BARE)
    assert any("give the state" in warning for warning in result.warnings)
    assert any(text.startswith("Land tax is an estimate, as the state is not known") for text in result.cautions)
    assert "cautions" not in result.model_dump() and "findings" not in result.compact()


def test_a_house_and_a_unit_keep_the_rows_that_only_one_has(call, pages):
    house, unit = {"land_value": 450_000}, {"property_type": "unit", "strata": 9000, "land_tax": 0}
    for name, own in (("House", house), ("Unit", unit)):
        call("save_scenario", name=name, calculator="calculate_cash_flow", inputs=BARE | {"state": "VIC"} | own)
    ids = "&".join(f"scenario={each.id}" for each in Scenario.objects.order_by("name"))
    pdf = pdf_text(pages.get(call("create_report")["pdf_url"], follow=True).content)
    for text in (plain(pages.get(f"/compare?{ids}", follow=True).text), pdf):
        assert "Strata levies – −$9,000" in text and "Land tax −$1,800 –" in text


def saved_ten_days_ago(caller):
    new = saving.NewScenario(calculator="calculate_roi", inputs=BARE | {"state": "QLD"}, name="Ipswich")
    return saving.save(caller.client, new, timezone.localdate() - timedelta(days=10))


def test_a_report_gives_a_scenarios_saved_figures_until_it_is_recalculated(call, caller):
    scenario = saved_ten_days_ago(caller)
    call("create_report")
    (section,) = drafting.sections_of(report := Report.objects.get())
    assert (
        section.headlines[1].cell.value
        == scenario.result["profit"]
        != call("calculate_roi", **scenario.inputs)["profit"]
    )
    assert (report.calculated_on, section.changes) == (scenario.calculated_on, [])
    drafting.recalculate(report)
    assert "Profit after tax was" in drafting.document_of(Report.objects.get()).changes[0]


def test_a_figure_that_updated_rules_have_changed_is_named_to_the_author_alone(call, caller, pages):
    scenario = saved_ten_days_ago(caller)
    Scenario.objects.update(result=scenario.result | {"profit": 123_456})
    draft = call("create_report")
    assert "was $123,456" in pages.get(draft["url"], follow=True).text and "123,456" in draft["summary"]
    assert "123,456" not in pdf_text(pages.get(draft["pdf_url"], follow=True).content)


def test_a_ticked_shortlist_column_is_in_the_report(call, caller, pages):
    place = {"address": "1 Elm St", "suburb": "Kew", "state": "VIC", "price": 700_000, "weekly_rent": 620}
    ticked = {"item": call("save_to_shortlist", **place)["items"][0]["item"], "scenario": saved_ten_days_ago(caller).id}
    page = pages.post("/reports", ticked | {"client": caller.client.id}, follow=True).text
    assert [section.label for section in drafting.sections_of(Report.objects.get())] == ["Ipswich", "1 Elm St, Kew VIC"]
    assert page.count("Figures as at") == 3


def test_debt_to_income_is_for_the_price_asked():
    held = [{"value": 2e6, "state": "QLD", "weekly_rent": 900, "owing": 2e5}]
    given = {"holdings": held, "annual_income": 400_000, "partner_income": 400_000, "interest_rate": 3, "savings": 5e6}
    assert warns(figures("calculate_portfolio", **given), "times income")
    result = figures("calculate_portfolio", **given, next_price=500_000)
    assert result["next_purchase"]["debt_to_income_after"] == round(600_000 / (800_000 + 900 * 52), 2)
    assert not warns(result, "times income")
    assert warns(figures("calculate_portfolio", **given, next_price=8e6), "after buying at $8,000,000")


def test_the_longest_letterhead_is_printed_whole(call, user):
    name, contact = ("Harbourline Buyers Advocates " * 5)[:120].strip(), ("Level 12, 100 Collins Street " * 7)[:199]
    Firm.objects.create(user=user, name=name, contact=contact)
    call("create_report", sections=[{"calculator": "calculate_cash_flow", "input": HOUSE}])
    text = pdf_text(drafting.pdf_of(Report.objects.get()))
    assert name in text and contact.strip() in text


@pytest.mark.parametrize("figures_hold", [True, False])
def test_a_draft_from_the_first_release_keeps_its_figures_and_loses_the_chats_wording(caller, pages, figures_hold):
    given = BARE | {"state": "VIC"}
    old = {
        "label": "Kew", "calculator": "calculate_cash_flow", "inputs": given, "given": [], "charts": [],
        "summary": work("calculate_cash_flow", **given).summary if figures_hold else "It costs $1 a week.",
        "figures": [{"label": "Weekly cash flow", "cell": {"value": -1.0, "unit": "money"}}],
        "tables": [{"title": "Costs", "headings": ["Name", "Amount"], "rows": [[{"value": "Rates"}, {"value": 2}]]}],
        "assumptions": [], "risks": ["Land tax is left out: give the land value."], "not_checked": [], "sources": [],
    }  # fmt: skip
    report = Report.objects.create(client=caller.client, title="Old", sections=[old], calculated_on=TODAY)
    text = pdf_text(drafting.pdf_of(report)) + json.dumps(sheets(drafting.workbook_of(report)))
    assert pages.get(report.get_absolute_url(), follow=True).status_code == 200
    assert ("Weekly cash flow −$1" in text, "give the land value" in text) == (not figures_hold, not figures_hold)
