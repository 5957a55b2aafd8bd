from django.db import models
from django.utils import timezone

from strategies.shortlist.models import ShortlistItem


class Tick(models.Model):
    """One check done on one shortlisted property."""

    item = models.ForeignKey(ShortlistItem, on_delete=models.CASCADE, related_name="ticks")
    check_key = models.CharField(max_length=40)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["item", "check_key"], name="ticked_once")]

    def __str__(self) -> str:
        return self.check_key
