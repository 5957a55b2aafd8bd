import hashlib
import json
from collections.abc import Callable
from uuid import UUID

from django import forms
from django.contrib import messages
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from properties.display.edit_forms import EditForm, PlainEditForm
from properties.display.markdown import to_blocks
from properties.display.rewording import without_its_field
from properties.display.schema_forms import SchemaForm
from properties.lib.edits import locked_if_posted
from properties.lib.errors import Problem
from properties.lib.requests import signed_in
from properties.lib.text import clean_text
from strategies.clients.current import page_client
from strategies.clients.models import Client
from strategies.lookup import Saved, by_id
from strategies.reports import drafting
from strategies.reports.downloads import download
from strategies.reports.logos import LARGEST_FILE, logo_as_png
from strategies.reports.models import Firm, Report
from strategies.reports.untraced import untraced_figures
from strategies.scenarios.shortlisted import as_scenario, workable


def _own(request: HttpRequest, id: UUID) -> Report:
    return get_object_or_404(Report.objects.select_related("client"), id=id, client__user=signed_in(request))


def _chosen(request: HttpRequest, client: Client) -> drafting.Wanted:
    if calculator := request.POST.get("calculator"):
        try:
            return [drafting.SectionInput(calculator=calculator, input=json.loads(request.POST.get("input", "")))]
        except (ValueError, RecursionError) as error:
            raise Problem("That calculation could not be read. Run it again.") from error
    scenarios = [_ticked(client.scenarios.all(), each) for each in dict.fromkeys(request.POST.getlist("scenario"))]
    scenarios += [as_scenario(_ticked(workable(client), each)) for each in dict.fromkeys(request.POST.getlist("item"))]
    if not scenarios:
        raise Problem("Tick at least one scenario or property to report on.")
    return drafting.from_scenarios(scenarios)


def _ticked(own: QuerySet[Saved], text: str) -> Saved:
    try:
        return by_id(own, text, "id")
    except Problem as problem:
        raise Problem("One of those has been removed or rejected since you ticked it. Choose again.") from problem


@require_http_methods(["GET", "POST"])
def reports(request: HttpRequest) -> HttpResponse:
    client, title, error = page_client(request), clean_text(request.POST.get("title", ""))[:160], ""
    if request.method == "POST":
        try:
            return redirect(drafting.create_draft(client, title, "", _chosen(request, client), with_household=True))
        except Problem as problem:
            error = without_its_field(str(problem))
    context = {
        "reports": client.reports.values("id", "title", "created_at", "issue__issued_at"),
        "scenarios": client.scenarios.order_by("created_at").values("id", "name", "calculated_on"),
        "shortlisted": workable(client),
        "firm": Firm.objects.filter(user=client.user_id).first(),
        "title": title,
        "client": client,
        "error": error,
    }
    return render(request, "reports/list.html", context, status=400 if error else 200)


def _as_read(found: Report) -> dict[str, str]:
    """All that issuing fixes for good, so that nobody issues what they have not seen."""
    figures = hashlib.sha256(json.dumps(found.sections, sort_keys=True).encode()).hexdigest()
    return {"title": found.title, "prose": found.prose, "figures": figures}


def _about_a_suburb(request: HttpRequest) -> drafting.SectionInput:
    if not (suburb := clean_text(request.POST.get("suburb", "")).strip()):
        raise Problem("Name the suburb to add.")
    if (dwelling := request.POST.get("add")) in ("house", "unit"):
        return drafting.SectionInput(calculator="find_comparable_sales", input={"suburb": suburb, "dwelling": dwelling})
    return drafting.SectionInput(calculator="get_suburb_stats", input={"suburb": suburb})


def _save_draft(request: HttpRequest, found: Report, form: EditForm[drafting.Wording]) -> None:
    if "issue" in request.POST and form.stale and not found.issued:
        raise Problem(
            "Nothing was saved or issued, as the draft was changed elsewhere. It is shown here as it now stands, "
            "with your entries kept. Read it, then issue it."
        )
    if form.changes:
        drafting.reword(found, drafting.Wording(title=form.input.title, prose=form.input.prose))
    if "recalculate" in request.POST:
        drafting.recalculate(found)
    if "add" in request.POST:
        drafting.add_section(found, _about_a_suburb(request))


@require_http_methods(["GET", "POST"])
def report(request: HttpRequest, id: UUID) -> HttpResponse:
    found = _own(request, id)
    with locked_if_posted(request, found):
        form = EditForm(drafting.Wording, request, _as_read(found))
        if form.is_valid():
            try:
                _save_draft(request, found, form)
            except Problem as problem:
                form.add_problem(problem)
    if form.is_valid():
        try:
            if "issue" in request.POST:
                drafting.issue(found)
            messages.success(request, "Issued. These files will not change." if found.issued else "Draft saved.")
            return redirect(found)
        except Problem as problem:
            form.add_problem(problem)
    form.fields["prose"].widget.attrs["rows"] = 14
    document = drafting.document_of(found)
    context = {
        "report": found,
        "issued_at": found.issue.issued_at if found.issued else None,
        "form": form,
        "document": document,
        "prose": to_blocks(found.prose),
        "withheld": document.nsw_sales("withheld"),
        "untraced": untraced_figures(document),
        "sections": [(section, document.dateline(section)) for section in document.sections],
    }
    return render(request, "reports/report.html", context, status=form.status)


def _act(request: HttpRequest, id: UUID, action: Callable[[Report], Report | None], done: str) -> HttpResponse:
    found = _own(request, id)
    try:
        shown = action(found)
    except Problem as problem:
        messages.error(request, without_its_field(str(problem)))
        return redirect(found)
    messages.success(request, done)
    return redirect(shown or "/reports")


@require_POST
def copy(request: HttpRequest, id: UUID) -> HttpResponse:
    return _act(request, id, drafting.copy_to_draft, "This is a new draft, calculated on today's rules.")


@require_POST
def delete(request: HttpRequest, id: UUID) -> HttpResponse:
    return _act(request, id, drafting.delete_draft, "Draft deleted.")


def _take_unsaved_words(found: Report, request: HttpRequest) -> None:
    """A draft's file has the words that are on the page. They are not stored."""
    form = SchemaForm(drafting.Wording, request.POST)
    if not form.is_valid():
        raise Problem(" ".join(f"{field.label}: {field.errors[0]}" for field in form if field.errors))
    if not found.issued:
        found.title, found.prose = " ".join(form.input.title.split()), form.input.prose


def _file(request: HttpRequest, id: UUID, make: Callable[[Report], bytes], extension: str) -> HttpResponse:
    found = _own(request, id)
    try:
        if request.method == "POST":
            _take_unsaved_words(found, request)
        return download(make(found), found.title if found.issued else f"Draft {found.title}", extension)
    except Problem as problem:
        messages.error(request, str(problem))
        return redirect(found)


@require_http_methods(["GET", "POST"])
def pdf(request: HttpRequest, id: UUID) -> HttpResponse:
    return _file(request, id, drafting.pdf_of, "pdf")


@require_http_methods(["GET", "POST"])
def workbook(request: HttpRequest, id: UUID) -> HttpResponse:
    return _file(request, id, drafting.workbook_of, "xlsx")


class LetterheadForm(PlainEditForm):
    name = forms.CharField(label="Firm's name", max_length=120, required=False)
    contact = forms.CharField(label="Contact line", max_length=200, required=False, help_text="Phone, email, licence.")
    logo = forms.FileField(
        required=False, help_text="PNG, JPEG, WebP or GIF, up to 2 MB.", widget=forms.FileInput({"accept": "image/*"})
    )
    remove_logo = forms.BooleanField(label="Remove the logo", required=False)

    def clean_logo(self) -> bytes:
        upload = self.cleaned_data["logo"]
        try:
            return logo_as_png(upload.read(LARGEST_FILE + 1)) if upload else b""
        except Problem as problem:
            raise forms.ValidationError(str(problem)) from problem


def _came_from(request: HttpRequest) -> str:
    try:
        return f"/reports/{UUID(request.GET.get('report', ''))}"
    except ValueError:
        return "/reports"


@require_http_methods(["GET", "POST"])
def letterhead(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    with locked_if_posted(request, user):
        firm = Firm.objects.filter(user=user).first() or Firm()
        form = LetterheadForm(request, {"name": firm.name, "contact": firm.contact})
        if not firm.logo:
            del form.fields["remove_logo"]
        if form.is_valid():
            changes: dict[str, object] = {name: clean_text(text) for name, text in form.changes.items()}
            if form.cleaned_data["logo"] or form.cleaned_data.get("remove_logo"):
                changes["logo"] = form.cleaned_data["logo"]
            Firm.objects.update_or_create(user=user, defaults=changes)
            messages.success(request, "Letterhead saved. Reports that were already issued keep the old one.")
            return redirect(_came_from(request))
    return render(request, "reports/letterhead.html", {"form": form, "firm": firm}, status=form.status)


@require_GET
def logo(request: HttpRequest) -> HttpResponse:
    firm = get_object_or_404(Firm, user=signed_in(request))
    if not firm.logo:
        raise Http404
    return HttpResponse(bytes(firm.logo), content_type="image/png", headers={"Cache-Control": "private, no-cache"})
