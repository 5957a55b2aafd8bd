import io
import json
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image
from pypdf import PdfReader

from agents.tools.registry import Caller, all_tools
from properties.display.form_values import query_string
from properties.formats import money
from properties.lib.errors import Problem
from strategies.calculators import CALCULATORS
from strategies.layouts.parts import Chart
from strategies.reports import drafting
from strategies.reports.drafting import document_of
from strategies.reports.models import Firm, Report
from strategies.reports.pdf_charts import draw
from strategies.reports.pdf_pages import ReportPdf
from tests.support.model_server import calls, say
from tests.support.reports import COUPLE, DUTY, EXAMPLES, HOUSE, pdf_text, sheets


def picture(size=(60, 20), kind="PNG"):
    out = io.BytesIO()
    Image.new("1" if size[0] > 999 else "RGB", size).save(out, kind)
    return out.getvalue()


def test_tool_form_page_pdf_and_workbook_agree_to_the_dollar(call, pages):
    inputs = {
        "New": COUPLE | {"hold_years": 3, "new_dwelling": True, "construction_cost": 0},
        "Established": COUPLE | {"hold_years": 3},
    }
    draft = call(
        "create_report",
        sections=[{"calculator": "calculate_roi", "label": label, "input": given} for label, given in inputs.items()],
    )
    page, pdf = pages.get(draft["url"]).text, pdf_text(pages.get(draft["pdf_url"]).content)
    book = sheets(pages.get(draft["workbook_url"]).content)
    for label, given in inputs.items():
        result = call("calculate_roi", **given)
        form = pages.get(f"/calculators/calculate_roi?{query_string(given)}").text
        assert all(money(result["profit"]) in text for text in (form, page, pdf))
        top = next(index for index, row in enumerate(book[label]) if row[0] == "Financial year")
        for year, cells in zip(result["years"], book[label][top + 1 :], strict=False):
            row = dict(zip(book[label][top], cells, strict=True))
            assert (row["Financial year"], row["Tax saving"], row["Equity"]) == (
                year["financial_year"],
                year["tax_saving"],
                year["equity"],
            )
            assert all(
                money(year[name]) in text for name in ("after_tax_cash_flow", "equity") for text in (form, page, pdf)
            )
    assert all(
        figure in pdf for figure in ("$2,476.50", "$2,127.25", "$6,350", "Duties Act 2001", "What was not checked")
    )
    assert ["2027-28", "An", 50, -6350] in [row[:4] for row in book["New"]]


def test_every_calculator_can_be_reported(call, pages):
    assert EXAMPLES.keys() == CALCULATORS.keys()
    sections = [{"calculator": name, "input": given} for name, given in EXAMPLES.items()]
    for start in range(0, len(sections), 8):
        draft = call("create_report", sections=sections[start : start + 8])
        pdf, book = pdf_text(pages.get(draft["pdf_url"]).content), sheets(pages.get(draft["workbook_url"]).content)
        assert all(label in pdf and label in book for label in draft["sections"])
        assert pages.get(draft["url"]).status_code == 200


def test_a_report_defaults_to_this_clients_scenarios_and_no_one_elses(caller, pages):
    ours, theirs = (Caller(caller.user, caller.user.clients.create(name=name)) for name in ("The Ngs", "Zebedee"))
    with pytest.raises(Problem, match="nothing to report on"):
        all_tools()["create_report"].run({}, ours)
    for who, name, price in ((ours, "Ipswich", 650_000), (theirs, "Hush-hush", 987_000)):
        all_tools()["save_scenario"].run(
            {"name": name, "calculator": DUTY["calculator"], "inputs": DUTY["input"] | {"price": price}}, who
        )
    draft = all_tools()["create_report"].run({}, ours)
    for text in (pdf_text(pages.get(draft.pdf_url).content), str(sheets(pages.get(draft.workbook_url).content))):
        assert all(word in text for word in ("The Ngs", "Ipswich", "$22,275"))
        assert not any(word in text for word in ("Zebedee", "Hush-hush", "987"))
    assert (
        pages.post("/reports", {"client": ours.client.id, "scenario": theirs.client.scenarios.get().id}).status_code
        == 400
    )
    assert draft.url not in pages.get(f"/reports?client={theirs.client.id}").text


def test_a_model_need_only_ask_for_the_conversations_calculations(model, talk):
    model.script(
        calls(("calculate_cash_flow", HOUSE | {"weekly_rent": 1})), say("First."),
        calls(("calculate_cash_flow", COUPLE), ("calculate_cash_flow", COUPLE | {"new_dwelling": True})),
        calls(("create_report", {"from_conversation": True})), say("Done."),
    )  # fmt: skip
    talk.ask("What does it cost?")
    assert talk.ask("New or established? I need a report.").status == "done"
    sections = drafting.sections_of(Report.objects.get())
    assert [section.label for section in sections] == ["Cash flow: established", "Cash flow: new dwelling"]


def test_figures_in_the_prose_that_no_calculator_gave_are_pointed_out(call, pages):
    draft = call(
        "create_report", sections=[DUTY], prose="Duty is $22,275 (about $22.3k), and it will grow 9% to $31,000."
    )
    assert draft["untraced"] == ["9%", "$31,000"]
    assert "31,000" not in draft["summary"]
    assert "gave 9%, $31,000" in pages.get(draft["url"]).text


@pytest.mark.parametrize(
    ("section", "message"),
    [
        ({"calculator": "save_holding", "input": {}}, "sections.0.calculator"),
        (DUTY | {"input": {"state": "QLD"}}, "sections.0.input: price"),
    ],
)
def test_a_bad_section_is_named_and_nothing_is_saved(call, section, message):
    with pytest.raises(Problem, match=message):
        call("create_report", sections=[section])
    assert not Report.objects.exists()


def test_peoples_text_stays_text_in_every_form(call, pages):
    title = '=1+1 "Nguyễn"\r\nSet-Cookie: ../王 {nb}'
    prose = (
        "<script>alert(1)</script> ![x](http://example.com/x.png)\n\n=SUM(A1)\n\n<r><t>raw</r>\n\nשלום 🏠 " + "x" * 500
    )
    labels = ["'[a/b]*?" + "y" * 100, "summary", "History", "🏠" * 40]
    draft = call("create_report", title=title, prose=prose, sections=[DUTY | {"label": label} for label in labels])
    page = pages.get(draft["url"]).text
    assert "<script>alert" not in page
    assert 'src="http' not in page
    response = pages.get(draft["pdf_url"])
    assert (
        response["Content-Disposition"]
        == "attachment; filename*=utf-8''Draft-1-1-Nguy%E1%BB%85n-Set-Cookie-%E7%8E%8B-nb.pdf"
    )
    assert all(
        text in pdf_text(response.content) for text in ('=1+1 "Nguyễn"', "■ {nb}", "<script>alert(1)", "typeface lacks")
    )
    workbook = pages.get(draft["workbook_url"]).content
    cells = [row[0].strip() for row in sheets(workbook)["Summary"]]
    assert {" ".join(title.split()), "=SUM(A1)", "<r><t>raw</r>", "שלום 🏠 " + "x" * 500} <= set(cells)
    archive = zipfile.ZipFile(io.BytesIO(workbook))
    assert not any(b"<f>" in archive.read(name) for name in archive.namelist())


@pytest.mark.both_modes
def test_an_issued_report_never_changes(call, pages, user):
    draft = call("create_report", sections=[DUTY])
    url = draft["url"]
    pages.post(
        "/reports/letterhead", {"name": "Harbourline", "logo": SimpleUploadedFile("a.jpg", picture(kind="JPEG"))}
    )
    pages.post(url, {"title": "Final", "prose": "As we discussed.", "issue": ""})
    files = [pages.get(draft[name]).content for name in ("pdf_url", "workbook_url")]
    assert all(text in pdf_text(files[0]) for text in ("Harbourline", "As we discussed.", "Issued"))
    assert "DRAFT" not in pdf_text(files[0])
    assert len(PdfReader(io.BytesIO(files[0])).pages[0].images) == 1

    pages.post("/reports/letterhead", {"name": "Renamed", "remove_logo": "on"})
    refused = pages.post(url, {"title": "Changed", "prose": "Typed in another tab", "issue": ""})
    assert refused.status_code == 400
    assert "Typed in another tab" in refused.text
    pages.post(url, {"title": "Final", "recalculate": ""}), pages.post(f"{url}/delete")
    report = Report.objects.get()
    drafting.issue(report)
    with pytest.raises(Problem):
        report.issue.save()
    assert report.title == "Final"
    assert [pages.get(draft[name]).content for name in ("pdf_url", "workbook_url")] == files

    copy = pages.post(f"{url}/copy").url
    assert "Renamed" in pdf_text(pages.get(f"{copy}/pdf").content)
    pages.post(f"{copy}/delete")
    assert Report.objects.get() == report


def test_a_draft_keeps_its_figures_until_it_is_recalculated(call, pages):
    url = call("create_report", sections=[DUTY])["url"]
    Report.objects.update(sections=[Report.objects.get().sections[0] | {"summary": "On last year's scale."}])
    assert "last year" in pages.get(url).text
    page = pages.post(url, {"title": "Duty", "prose": "Just typed", "recalculate": ""}, follow=True).text
    assert "last year" not in page
    assert "Just typed" in page


def test_a_draft_that_changed_while_it_was_drawn_is_not_issued(call):
    call("create_report", sections=[DUTY])
    stale = Report.objects.get()
    drafting.reword(Report.objects.get(), drafting.Wording(title="Newer"))
    with pytest.raises(Problem, match="changed"):
        drafting.issue(stale)
    assert not stale.issued


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"<svg xmlns='http://www.w3.org/2000/svg'/>", "not a whole PNG"),
        (picture((400, 400))[:80], "not a whole PNG"),
        (picture((5000, 5000)), "megapixels"),
        (picture() + bytes(2**21), "over 2 MB"),
    ],
    ids=["svg", "cut off", "huge", "heavy"],
)
def test_a_bad_logo_is_refused_and_the_old_one_kept(pages, content, message):
    pages.post("/reports/letterhead", {"name": "Firm", "logo": SimpleUploadedFile("a.png", picture() + b"<script>")})
    kept = pages.get("/reports/logo").content
    assert b"<script>" not in kept
    assert (
        message
        in pages.post("/reports/letterhead", {"name": "Firm", "logo": SimpleUploadedFile("a.png", content)}).text
    )
    assert bytes(Firm.objects.get().logo) == kept


def test_a_calculation_on_any_page_can_start_a_draft(pages):
    assert pages.post("/reports", {"calculator": DUTY["calculator"], "input": "{"}).status_code == 400
    assert (
        "$22,275"
        in pages.post(
            "/reports", {"calculator": DUTY["calculator"], "input": json.dumps(DUTY["input"])}, follow=True
        ).text
    )


def test_a_stranger_finds_no_report(call, client, stranger):
    url = call("create_report", sections=[DUTY])["url"]
    client.force_login(stranger.user)
    assert {client.get(url + end).status_code for end in ("", "/pdf", "/workbook")} == {404}
    assert {client.post(url + end).status_code for end in ("", "/copy", "/delete")} == {404}


@pytest.mark.parametrize("kind", ["lines", "columns"])
@pytest.mark.parametrize("values", [[-4000, 12_000], [0, 0]])
def test_a_chart_on_paper_has_text_that_can_be_searched(kind, values, call, caplog):
    call("create_report", sections=[DUTY])
    paper = ReportPdf(document_of(Report.objects.get()))
    paper.add_page()
    draw(paper, Chart(title="Rent", kind=kind, labels=["Kew <&>", "Café"], series={"Net": values}))
    text = pdf_text(bytes(paper.output()))
    assert "Kew <&>" in text and "Café" in text and "$0" in text
    assert not [record for record in caplog.records if record.levelname == "WARNING"]


def test_an_amount_in_bold_is_never_split_across_two_lines(caller):
    prose = "\n\n".join(f"{'i ' * count}**$118,853** more" for count in range(92, 112))
    report = drafting.create_draft(caller.client, "Lines", prose, [drafting.SectionInput(**DUTY)])
    assert pdf_text(drafting.pdf_of(report)).count("$118,853") == 20


def test_a_drafts_file_has_the_words_on_the_page_without_storing_them(call, pages):
    draft = call("create_report", sections=[{"calculator": "calculate_cash_flow", "input": HOUSE}])
    typed = {"title": "Second thoughts", "prose": "Not saved yet."}
    assert "Not saved yet." in pdf_text(pages.post(draft["pdf_url"], typed).content)
    assert Report.objects.get().prose == ""


def test_setting_the_letterhead_from_a_draft_returns_to_it(call, pages):
    draft = call("create_report", sections=[{"calculator": "calculate_cash_flow", "input": HOUSE}])
    back = pages.post(f"/reports/letterhead?report={Report.objects.get().id}", {"name": "Example Agency"})
    assert back.url.endswith(draft["url"])
