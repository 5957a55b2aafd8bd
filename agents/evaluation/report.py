"""Totals for an evaluation, as JSON and as text."""

from dataclasses import asdict, dataclass
from statistics import median
from typing import Any

from agents.evaluation.cases import Case
from agents.evaluation.scoring import CHECKS, Mark


@dataclass
class Marked:
    case: Case
    marks: list[Mark]

    @property
    def passed(self) -> bool:
        return not any(mark.faults for mark in self.marks)

    def lines(self) -> list[str]:
        faults = [f"       turn {at}: {fault}" for at, mark in enumerate(self.marks, 1) for fault in mark.faults]
        return [f"{'pass' if self.passed else 'FAIL'}   {self.case.id}", *faults]


def _tally(results: list[bool]) -> dict[str, int]:
    return {"passed": sum(results), "of": len(results)}


def totals(models: dict[str, str], marked: list[Marked], not_run: int) -> dict[str, Any]:
    marks = [mark for each in marked for mark in each.marks]
    unpriced = any(mark.cost is None and mark.input_tokens + mark.output_tokens for mark in marks)
    sets = dict.fromkeys(each.case.set for each in marked)
    return {
        "models": models,
        "conversations": _tally([each.passed for each in marked]),
        "not_run": not_run,
        "sets": {name: _tally([each.passed for each in marked if each.case.set == name]) for name in sets},
        "turns": len(marks),
        "checks": {name: _tally([mark.checks[name] for mark in marks if name in mark.checks]) for name in CHECKS},
        "unverified_figures": sum(len(mark.unverified) for mark in marks),
        "model_calls": sum(mark.model_calls for mark in marks),
        "input_tokens": sum(mark.input_tokens for mark in marks),
        "output_tokens": sum(mark.output_tokens for mark in marks),
        "cost": None if unpriced else round(sum(mark.cost or 0 for mark in marks), 6),
        "seconds": round(sum(mark.seconds for mark in marks), 2),
        "median_turn_seconds": round(median(mark.seconds for mark in marks), 2) if marks else None,
        "results": [
            {"id": each.case.id, "kind": each.case.kind, "set": each.case.set, "passed": each.passed}
            | {"turns": [asdict(mark) for mark in each.marks]}
            for each in marked
        ],
    }


def as_text(found: dict[str, Any]) -> str:
    def share(tally: dict[str, int]) -> str:
        return f"{tally['passed']} of {tally['of']}"

    rows = {
        "Model": ", ".join(sorted(set(found["models"].values()))),
        "Conversations passed": share(found["conversations"]),
    }
    rows |= {f"  {name}": share(tally) for name, tally in found["sets"].items()}
    rows |= {"Not run, for lack of time": found["not_run"]} if found["not_run"] else {}
    rows |= {"Turns": found["turns"]} | {f"  {CHECKS[name]}": share(each) for name, each in found["checks"].items()}
    rows |= {
        "Model calls": found["model_calls"],
        "Tokens": f"{found['input_tokens']:,} in, {found['output_tokens']:,} out",
        "Cost": "unknown" if found["cost"] is None else f"US${found['cost']:.4f}",
        "Time": f"{found['seconds']:.1f} s, {found['median_turn_seconds'] or 0:.2f} s for the median turn",
    }
    return "\n".join(f"{name:32}{value}" for name, value in rows.items())
