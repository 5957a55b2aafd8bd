"""Which usage rows the dashboard and its exports cover."""

from datetime import date, datetime, time, timedelta
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.utils import timezone

from agents.models import Usage

NAMES = {"username": "User", "agent": "Agent", "model": "Model"}


def day_field(label: str) -> forms.DateField:
    return forms.DateField(label=label, required=False, widget=forms.DateInput({"type": "date"}))


class Selection(forms.Form):
    since = day_field("From")
    until = day_field("To")
    username = forms.CharField(label="User", required=False)
    agent = forms.CharField(required=False)
    model = forms.CharField(required=False)

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        for name in ("since", "until"):
            if given.get(name) and not 1970 < given[name].year < 9999:
                self.add_error(name, "That year is out of range.")
        if given.get("since") and given.get("until") and given["since"] > given["until"]:
            self.add_error("until", "The last day is before the first.")
        return given

    def lookups(self) -> dict[str, Any]:
        given = self.cleaned_data
        lookups = {name: given[name] for name in NAMES if given[name]}
        if given["since"]:
            lookups["created_at__gte"] = _midnight(given["since"])
        if given["until"]:
            lookups["created_at__lt"] = _midnight(given["until"] + timedelta(days=1))
        return lookups

    def rows(self) -> QuerySet[Usage]:
        return Usage.objects.filter(**self.lookups())


def _midnight(day: date) -> datetime:
    return timezone.make_aware(datetime.combine(day, time()))
