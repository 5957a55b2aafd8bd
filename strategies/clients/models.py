import uuid

from django.conf import settings
from django.db import models

from properties.changes import announce
from properties.lib.edits import lock


class Client(models.Model):
    """Whose money it is. An investor is their own only client; a buyer's agent has many, and they never mix."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="clients")
    name = models.CharField(max_length=120)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["created_at"]
        constraints = [models.UniqueConstraint(fields=["user", "name"], name="one_client_per_name")]

    def __str__(self) -> str:
        return self.name

    def lock(self) -> None:
        """Inside a transaction, make other changes to this client's saved work wait their turn."""
        lock(self)

    def announce(self, topic: str) -> None:
        """On commit, tell this client's open tabs that saved work of that kind has changed."""
        announce(self.user_id, topic, self.id)
