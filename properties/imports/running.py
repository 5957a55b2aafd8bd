"""Running an import job: on the worker, or on the spot for a command."""

import logging
import time
from collections.abc import Callable
from pathlib import Path

from properties.imports.fetching import fetch_source
from properties.imports.importer import Importer, files_in
from properties.imports.jobs import empty_inbox, inbox, sweep_imports
from properties.imports.leases import Lease, LeaseLost, claim, release_lapsed
from properties.lib.errors import Problem
from properties.lib.outages import FULL_DISK, outage_of
from properties.lib.text import clean_text
from properties.market.models import Import, ImportJob
from properties.market.publishing.staged import withdraw

log = logging.getLogger(__name__)
Status = ImportJob.Status
Report = Callable[[Import], None]


def run_queued(job_id: int) -> None:
    job = ImportJob.objects.filter(id=job_id).first()
    if job and (lease := claim(job)):
        try:
            _run(lease, lambda origin: None)
        except LeaseLost:
            log.warning("Import %s was taken over by another worker", job_id)
        except Exception:
            log.exception("Import %s failed", job_id)
        sweep_imports()


def run_now(job: ImportJob, report: Report, waiting: Callable[[], None] = lambda: None) -> None:
    """Run an unsaved job in this process, after any that is running elsewhere."""
    release_lapsed()
    if not (lease := claim(job)):
        waiting()
    while not lease:
        time.sleep(0.5)
        release_lapsed()
        lease = claim(job)
    try:
        _run(lease, report)
    except LeaseLost as error:
        raise Problem(
            "The import stalled and was taken over by a worker. Its progress is on the Market data page."
        ) from error


def _run(lease: Lease, report: Report) -> None:
    job = lease.job
    try:
        with lease.renewing():
            # What an interrupted import staged is of no use, and its reports are about to be made again.
            for leftover in Import.objects.filter(status=Import.Status.STAGED):
                withdraw(leftover)
            job.imports.exclude(status=Import.Status.PUBLISHED).delete()
            importer = Importer(lease, report)
            files = files_in(map(Path, job.paths))
            lease.files_total = len(files) + len(job.sources)
            for source in job.sources:
                fetch_source(source, importer, inbox() / f"fetch-{job.id}")
                lease.files_done += 1
            for file in files:
                lease.progress(f"Reading {clean_text(file.name)}")
                importer.take(file)
                lease.files_done += 1
            importer.flush()
    except LeaseLost:
        raise
    except BaseException as error:
        empty_inbox(job)  # first, since on a full disk that makes room to record the failure
        lease.end(Status.FAILED, _why_stopped(error))
        raise
    lease.end(Status.DONE)
    empty_inbox(job)


def _why_stopped(error: BaseException) -> str:
    if isinstance(error, KeyboardInterrupt):
        return "It was stopped."
    if outage_of(error) == FULL_DISK:
        return "The server's disk is full."
    return f"It stopped on an error: {clean_text(str(error))[:300]}"
