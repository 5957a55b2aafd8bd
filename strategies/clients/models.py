import uuid

from django.conf import settings
from django.db import models


class Client(models.Model):
    """Whose money it is. An investor has one, herself; a buyer's agent has many, and they never mix."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, on_delete=models.CASCADE, related_name="clients")
    name = models.CharField(max_length=120)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["created_at"]
        constraints = [models.UniqueConstraint(fields=["user", "name"], name="one_client_per_name")]

    def __str__(self) -> str:
        return self.name
