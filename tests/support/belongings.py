"""A row in every table that can hold a user's things, made from the models, so that a new table is filled too."""

import itertools
import uuid
from datetime import timedelta

from django.conf import settings
from django.db import models
from django.utils import timezone

from propure.accounts.own_data import rows_of

# Searches are for the first word. Seeing the second means that a row was reached, and not just the search repeated.
CLUE, SECRET = "zebra", "quagga"
_ids = itertools.count(900_001)


def owned_models(user):
    return [model for model in rows_of(user) if settings.BASE_DIR.joinpath(model._meta.app_label).is_dir()]


def furnish(user, text=f"{CLUE} {SECRET}"):
    """Gives the row made for each model. Rows link to each other, and no two have the same id."""
    made, wanted, begun = {type(user): user}, owned_models(user), set()

    def row(model):
        if model not in made:
            begun.add(model)
            values = {field.name: value(field) for field in model._meta.concrete_fields}
            made[model] = model._base_manager.bulk_create([model(**values)])[0]
        return made[model]

    def value(field):
        if field.is_relation:
            other = field.related_model
            if field.null and other not in made and (other in begun or other not in wanted):
                return None
            return row(other)
        if field.name == "conversation_id":
            return row(type(user).conversations.field.model).id
        return _value(field, text)

    for model in wanted:
        row(model)
    return {model: made[model] for model in wanted}


def _value(field, text):
    if field.primary_key and isinstance(field, models.IntegerField):
        return next(_ids)
    if field.has_default():
        return field.get_default()
    if field.choices:
        return field.choices[0][0]
    plain = {
        (models.CharField, models.TextField): (f"{text} {next(_ids)}" if field.unique else text)[: field.max_length],
        models.JSONField: {"note": text},
        models.BinaryField: text.encode(),
        models.UUIDField: uuid.uuid4(),
        models.BooleanField: False,
        models.DateTimeField: timezone.now() + timedelta(days=1),
        models.DateField: timezone.localdate(),
        (models.IntegerField, models.DecimalField, models.FloatField): 1,
    }
    for kind, value in plain.items():
        if isinstance(field, kind):
            return value
    raise NotImplementedError(f"No value is known for {field}, a {type(field).__name__}. Add one here.")


def snapshot(rows):
    return {model: list(model._base_manager.filter(pk=row.pk).values()) for model, row in rows.items()}
