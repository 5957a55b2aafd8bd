"""Saving the editor's changes over a scenario that may have been changed elsewhere since it was opened."""

from datetime import date
from functools import cache
from typing import Any

from django.db import transaction
from django.http import HttpRequest
from pydantic import Field, create_model

from properties.display.edit_forms import EditForm
from properties.lib.edits import lock
from properties.lib.errors import Problem
from properties.shapes import Input
from strategies.scenarios import saving
from strategies.scenarios.models import Scenario


@cache
def _with_name(model: type[Input]) -> type[Input]:
    return create_model(
        f"Named{model.__name__}",
        __base__=model,
        scenario_name=(str | None, Field(None, title="Name")),
        scenario_suburb=(str | None, Field(None, title="Suburb to watch")),
    )


def scenario_form(scenario: Scenario, request: HttpRequest | None = None) -> EditForm[Any]:
    saved = scenario.form_inputs | {"scenario_name": scenario.name, "scenario_suburb": scenario.suburb}
    return EditForm(_with_name(saving.calculator_named(scenario.calculator).input_model), request, saved)


@transaction.atomic
def save_changes(scenario: Scenario, request: HttpRequest, today: date) -> EditForm[Any]:
    """Nothing is saved unless the form that comes back is valid."""
    scenario.client.lock()
    form = scenario_form(lock(scenario), request)
    if form.is_valid():
        inputs = form.given
        name, suburb = (inputs.pop(each, "")[:120] for each in ("scenario_name", "scenario_suburb"))
        new = saving.NewScenario(calculator=scenario.calculator, inputs=inputs, name=name, suburb=suburb)
        try:
            scenario.name = saving.save(scenario.client, new, today, scenario, with_household=True).name
        except Problem as problem:
            form.add_problem(problem)
    return form
