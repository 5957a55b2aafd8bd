"""The Market data page: what is held, and getting more. Only staff change what every account shares."""

import shutil
from pathlib import Path
from typing import Any
from uuid import uuid4

from django.contrib import messages
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.core.files.uploadedfile import UploadedFile
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from properties.imports.jobs import inbox, queue_import
from properties.lib.errors import Problem
from properties.lib.files.archives import LARGEST_FILE, MB
from properties.lib.files.documents import Document, check_size
from properties.lib.files.uploads import LARGEST_UPLOADS, MOST_FILES
from properties.lib.requests import signed_in
from properties.lib.text import clean_text
from properties.market.fetch.recipes import RECIPES, USUAL_SOURCES
from properties.market.importers.own_table import LARGEST_TABLE, MEASURES, import_own_table
from properties.market.licences import confirm_nsw_sales, nsw_sales_licence
from properties.market.models import Import, ImportJob
from properties.market.series.coverage import holdings, state_coverage

RECENT_JOBS = 5
_NEEDS_ATTENTION = (Import.Status.FAILED, Import.Status.SKIPPED)


def _staff(request: HttpRequest) -> User:
    if not (user := signed_in(request)).is_staff:
        raise PermissionDenied("Market data is shared by every account, so only staff can change it.")
    return user


def _status(user: User) -> dict[str, Any]:
    held = holdings()
    jobs = []
    for job in ImportJob.objects.filter(user=user).order_by("-id")[:RECENT_JOBS]:
        reports = list(job.imports.exclude(status=Import.Status.STAGED).order_by("id")[:1000])
        jobs.append(
            {
                "job": job,
                "attention": [each for each in reports if each.status in _NEEDS_ATTENTION],
                "reports": [each for each in reports if each.status not in _NEEDS_ATTENTION],
            }
        )
    return {
        "holdings": held,
        "has_data": any(each.files for each in held),
        "states": state_coverage(),
        "jobs": jobs,
        "live": ImportJob.objects.filter(status__in=["queued", "running"], user=user).order_by("id"),
        "largest_mb": LARGEST_FILE // MB,
        "upload_mb": LARGEST_UPLOADS["/data/upload"] // MB,
        "most_files": MOST_FILES,
    }


@require_safe
def data(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    own = {
        "own_tables": user.suburb_tables.annotate(size=Count("rows")).order_by("name"),
        "own_measures": [measure.label for measure in MEASURES.values()],
        "own_mb": LARGEST_TABLE // MB,
    }
    return render(request, "market/data.html", _status(user) | own | {"licence": nsw_sales_licence()})


@require_safe
def status(request: HttpRequest) -> HttpResponse:
    return render(request, "market/status.html", _status(signed_in(request)))


@require_POST
def fetch(request: HttpRequest) -> HttpResponse:
    user, chosen = _staff(request), request.POST.get("source")
    if chosen and chosen not in RECIPES:
        messages.error(request, "There is no such source.")
        return redirect("/data")
    queue_import([], user, [chosen] if chosen else USUAL_SOURCES)
    return redirect("/data#status")


@require_POST
def licence(request: HttpRequest) -> HttpResponse:
    _staff(request)
    confirm_nsw_sales(licensed := "licensed" in request.POST)
    messages.success(request, f"New and recalculated drafts will {'use' if licensed else 'leave out'} NSW's sales.")
    return redirect("/data")


@require_POST
def upload(request: HttpRequest) -> HttpResponse:
    user, files = _staff(request), request.FILES.getlist("files")
    try:
        if not files:
            raise Problem("Choose at least one file.")
        for file in files:
            check_size(file.name or "The file", file.size or 0)
        queue_import([store_uploads(files)], user)
    except Problem as problem:
        messages.error(request, str(problem))
        return redirect("/data")
    return redirect("/data#status")


@require_POST
def add_table(request: HttpRequest) -> HttpResponse:
    try:
        if not (file := request.FILES.get("table")):
            raise Problem("Choose a file first.")
        document = Document(clean_text(file.name or "The file"), file.read())
        messages.success(request, import_own_table(signed_in(request), document))
    except Problem as problem:
        messages.error(request, str(problem))
    return redirect("/data")


@require_POST
def delete_table(request: HttpRequest, table_id: int) -> HttpResponse:
    table = get_object_or_404(signed_in(request).suburb_tables, id=table_id)
    table.delete()
    messages.success(request, f"Deleted your table “{table.name}”.")
    return redirect("/data")


def store_uploads(files: "list[UploadedFile[Any]]") -> Path:
    folder = inbox() / uuid4().hex
    try:
        folder.mkdir(parents=True)
        for number, file in enumerate(files):
            name = clean_text(Path(file.name or "").name).lstrip(".~").encode()[-200:].decode(errors="ignore") or "file"
            with (folder / (f"{number} {name}" if (folder / name).exists() else name)).open("wb") as copy:
                copy.writelines(file.chunks())
    except OSError as error:
        shutil.rmtree(folder, ignore_errors=True)
        raise Problem(f"The files could not be stored: {error.strerror}.") from error
    return folder
