"""Schemathesis holds the API to its own schema. FUZZ_EXAMPLES and FUZZ_SEED make a longer or a different search."""

import os
import traceback

import pytest
import schemathesis
from django.core.wsgi import get_wsgi_application
from drf_spectacular.drainage import GENERATOR_STATS
from hypothesis import HealthCheck, Phase, given, seed
from hypothesis import settings as bounded
from hypothesis import strategies as choose
from schemathesis.checks import CHECKS, load_all_checks
from schemathesis.core.failures import FailureGroup

from agents.tools.registry import public_tools
from properties.market.places.lookup import places
from tests.support.model_server import calls, say
from tests.support.tool_inputs import input_for

WANTED = ["not_a_server_error", "status_code_conformance", "content_type_conformance", "response_schema_conformance"]
MODES = list(schemathesis.GenerationMode)


@pytest.fixture
def send(api):
    load_all_checks()
    application, headers = get_wsgi_application(), {"Authorization": api.defaults["HTTP_AUTHORIZATION"]}

    def checked(case):
        response = case.call(app=application, headers=headers, base_url="http://localhost")
        case.validate_response(response, checks=CHECKS.get_by_names(WANTED))
        return response

    return checked


@pytest.fixture
def schema(api):
    return schemathesis.openapi.from_dict(api.get("/api/v1/schema").json())


def test_the_schema_is_valid_and_nothing_in_it_was_guessed(schema):
    schema.validate()
    assert not GENERATOR_STATS


@pytest.mark.disable_socket
def test_every_tool_s_result_matches_its_schema(transactional_db, schema, send):
    answered = {
        name: send(schema[f"/api/v1/tools/{name}"]["POST"].Case(body=input_for(tool))).status_code
        for name, tool in public_tools().items()
    }
    assert {answered[name] for name in answered if name.startswith(("calculate_", "list_", "create_"))} == {200}


def test_generated_requests_find_no_server_error_or_mismatch(talk, model, api, call, schema, send, user, caplog):
    caplog.set_level("ERROR", "django.request")  # each refusal is a warning
    step = {"id": "a", "title": "A", "tool": "create_strategy", "input": {"type": "SMSF"}}
    model.script(lambda asked: calls(("run_plan", {"steps": [step]})) if asked.prompt == "Plan it" else say("Hello."))
    run = talk.ask("Plan it")
    for name in ("create_strategy", "save_scenario", "create_report", "save_listing"):
        call(name, **input_for(public_tools()[name]))
    client = user.clients.get()
    ids = {
        **{name: getattr(client, name).get().pk for name in ("strategies", "scenarios", "reports")},
        **{"runs": run.pk, "sessions": talk.session.pk, "listings": user.listings.get().pk},
        **{"clients": client.pk, "suburbs": places().first().pk, "step": run.steps.last().pk},
    }
    # Reads go first and deletions last, the client's last of all, so that there is something to read and to change.
    operations, faults = [result.ok() for result in schema.get_all_operations()], []
    operations.sort(key=lambda each: (each.method == "delete", each.method != "get", "/clients" in each.path))
    # With a made-up client or no token, a body would never be read. The routes without a body try those.
    admitted = {"query": {"client": str(client.pk)}, "headers": {"Authorization": api.defaults["HTTP_AUTHORIZATION"]}}
    for operation in operations:
        fixed = admitted if operation.body else {}

        @seed(int(os.environ.get("FUZZ_SEED", 1)))
        @bounded(
            max_examples=int(os.environ.get("FUZZ_EXAMPLES", 4)),
            phases=[Phase.generate],
            database=None,
            deadline=None,
            suppress_health_check=list(HealthCheck),
        )
        @given(choose.one_of(operation.as_strategy(generation_mode=mode, **fixed) for mode in MODES))
        def holds(case):
            if case.path_parameters and (real := ids.get(case.path.split("/")[3])):
                case.path_parameters = {name: str(ids.get(name, real)) for name in case.path_parameters}
            send(case)

        try:
            holds()
        except (Exception, FailureGroup):  # so that a long search reports every route that fails
            faults.append(f"{operation.label}\n{traceback.format_exc(limit=-6)}")
    assert not faults, "\n".join(faults)
