import uuid
from typing import Any

from django.db import models
from django.utils import timezone

from strategies.clients.models import Client


class Type(models.TextChoices):
    CASH_FLOW = "CASH_FLOW", "Cash flow"
    CAPITAL_GROWTH = "CAPITAL_GROWTH", "Capital growth"
    RENOVATION_FLIP = "RENOVATION_FLIP", "Renovate and sell"
    DEVELOPMENT = "DEVELOPMENT", "Development"
    SMSF = "SMSF", "Self-managed super"
    COMMERCIAL = "COMMERCIAL", "Commercial"


class Status(models.TextChoices):
    DISCOVERY = "DISCOVERY", "In discovery"
    ACTIVE = "ACTIVE", "Active"
    ARCHIVED = "ARCHIVED", "Archived"


class Strategy(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    client = models.ForeignKey(Client, on_delete=models.CASCADE, related_name="strategies")
    name = models.CharField(max_length=120, blank=True)
    type = models.CharField(max_length=20, choices=Type)
    status = models.CharField(max_length=10, choices=Status, default=Status.DISCOVERY)
    budget = models.DecimalField(max_digits=14, decimal_places=2, null=True, blank=True)
    risk_tolerance = models.CharField(max_length=10, blank=True)
    criteria = models.JSONField(default=dict, blank=True, help_text="The set fields of `Criteria`, less the budget.")
    next_steps = models.JSONField(default=list, blank=True, help_text="Each has `text` and `done`.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name_plural = "strategies"
        ordering = ["-created_at"]
        constraints = [
            models.UniqueConstraint(fields=["client"], condition=models.Q(status="ACTIVE"), name="one_active_strategy")
        ]

    def __str__(self) -> str:
        return self.name or self.get_type_display()

    @property
    def terms(self) -> dict[str, Any]:
        """The name, budget, risk and criteria that are set, as JSON."""
        terms = {"name": self.name, "budget": float(self.budget or 0), "risk_tolerance": self.risk_tolerance}
        return {name: value for name, value in terms.items() if value} | dict(self.criteria)


class StrategyChange(models.Model):
    strategy = models.ForeignKey(Strategy, on_delete=models.CASCADE, related_name="history")
    description = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.description
