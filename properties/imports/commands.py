"""What `propure import` and `propure fetch` share: running the job, and printing a line for each file."""

from collections import Counter
from pathlib import Path

from properties.formats import counted
from properties.imports.running import run_now
from properties.lib.commands import UserCommand
from properties.lib.errors import Problem
from properties.market.models import Import, ImportJob
from properties.market.sources import SOURCES

Status = Import.Status
_OUTCOMES = {
    Status.PUBLISHED: "imported",
    Status.LISTINGS: "imported as listings",
    Status.OWN_TABLE: "imported as your own suburb table",
    Status.REPEATED: "already imported",
    Status.SKIPPED: "not recognised",
    Status.FAILED: "failed",
}


def report_line(origin: Import) -> str:
    if origin.status == Status.PUBLISHED:
        reasons = "; ".join(f"{reason[0].lower()}{reason[1:]}: {rows:,}" for reason, rows in origin.skipped.items())
        counts = f"{counted(origin.rows_read, 'row')} read, {origin.kept:,} kept, {origin.rows_skipped:,} skipped"
        line = f"{origin.name}: {SOURCES[origin.source].credit}. {counts}{reasons and f' ({reasons})'}."
        return f"{line} {origin.message}".strip()
    if origin.message.startswith(origin.name):
        return origin.message
    return f"{'Skipped ' * (origin.status == Status.SKIPPED)}{origin.name}: {origin.message}"


class ImportCommand(UserCommand):
    def run_job(self, job: ImportJob) -> None:
        outcomes = Counter[str]()
        failures = []

        def report(origin: Import) -> None:
            outcomes[origin.status] += 1
            if origin.status == Status.FAILED:
                failures.append(origin)
            else:
                self.stdout.write(report_line(origin))
                self.stdout.flush()

        run_now(job, report, lambda: self.stderr.write("Waiting for another import to finish..."))
        if not outcomes:
            raise Problem("There are no files there.")
        self.stdout.write(", ".join(f"{outcomes[s]:,} {words}" for s, words in _OUTCOMES.items() if outcomes[s]) + ".")
        if failures:
            raise Problem("\n".join(f"{origin.message} {origin.link}".strip() for origin in failures))
        if set(outcomes) == {Status.SKIPPED} and not any(Path(path).is_dir() for path in job.paths):
            raise Problem("Nothing was imported: no file was recognised. docs/data.md lists the layouts.")
