from typing import Any

from django.apps import AppConfig
from django.db.backends.signals import connection_created
from django.db.models.signals import post_migrate

from properties.lib.store import line_up_writers, needs_migrating


def _after_migrating(**_: Any) -> None:
    from properties.market.publishing.staged import remake_summaries

    if not needs_migrating():  # today's code cannot read a store that was migrated only part of the way
        remake_summaries()


class PropertiesConfig(AppConfig):
    name = "properties"

    def ready(self) -> None:
        post_migrate.connect(_after_migrating, sender=self)
        connection_created.connect(line_up_writers)
