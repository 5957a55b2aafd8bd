"""What a message asks for. Each job scores the words and facts that point to it, and the best score wins."""

import re
from functools import cache

from agents.basic.vocabulary import any_of, table

CLEAR = 3  # a lower score is only a hint, and gives way to the job in hand


@cache
def _words(job: str) -> list[tuple[float, re.Pattern[str]]]:
    return [(float(weight), any_of(words)) for weight, words in table("intents")[job].get("words", {}).items()]


def scores(text: str, facts: set[str]) -> dict[str, float]:
    """The jobs with any support, best first. `text` is in lower case."""
    totals = {
        job: sum(weight for weight, pattern in _words(job) if pattern.search(text))
        + sum(weight for names, weight in evidence.get("facts", {}).items() if facts.issuperset(names.split("+")))
        for job, evidence in table("intents").items()
    }
    totals = {job: min(total, table("intents")[job].get("most", total)) for job, total in totals.items()}
    return {job: total for job, total in sorted(totals.items(), key=lambda item: -item[1]) if total > 0}
