from typing import Any

from strategies.clients.models import Client
from strategies.profiles.models import profile_of
from strategies.profiles.questions import missing, next_question
from strategies.strategy.models import Status


def known_facts(client: Client) -> dict[str, Any]:
    """What every agent is told about the client. `asking` names the facts that `next_question` is after."""
    profile = profile_of(client)
    question = next_question(profile)
    passed_over = {*profile.declined, *profile.asked}
    holdings = list(client.holdings.values("name", "use", "state"))
    return {
        "profile": profile.facts,
        **({"holdings": holdings} if holdings else {}),
        "missing": [fact for fact in missing(profile.facts) if fact not in passed_over],
        "do_not_ask": sorted(passed_over - set(profile.facts)),
        "next_question": question.text if question else None,
        "asking": list(question.facts) if question else [],
        "strategies": current_strategies(client),
    }


def current_strategies(client: Client) -> list[dict[str, Any]]:
    return [
        {"strategy_id": str(each.id), "type": each.type, "status": each.status} | each.terms
        for each in client.strategies.exclude(status=Status.ARCHIVED)[:5]
    ]
