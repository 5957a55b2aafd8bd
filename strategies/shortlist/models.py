import uuid

from django.db import models
from django.utils import timezone

from strategies.clients.models import Client


class Kind(models.TextChoices):
    SUBURB = "suburb"
    PROPERTY = "property"


class Stage(models.TextChoices):
    WATCHING = "watching"
    INSPECTING = "inspecting"
    OFFER_MADE = "offer_made", "Offer made"
    UNDER_CONTRACT = "under_contract", "Under contract"
    BOUGHT = "bought"
    REJECTED = "rejected"


class ShortlistItem(models.Model):
    """A suburb or a property. It copies what it needs from a listing, so that it outlives the listing."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    client = models.ForeignKey(Client, on_delete=models.CASCADE, related_name="shortlist")
    kind = models.CharField(max_length=10, choices=Kind)
    key = models.CharField(max_length=400, help_text="The address and place in one spelling, so it is saved once.")
    address = models.CharField(max_length=200, blank=True)
    suburb = models.CharField(max_length=80, blank=True)
    state = models.CharField(max_length=3, blank=True)
    postcode = models.CharField(max_length=4, blank=True)
    listing_id = models.CharField(max_length=40, blank=True)
    price = models.DecimalField(max_digits=14, decimal_places=2, null=True, blank=True)
    weekly_rent = models.DecimalField(max_digits=14, decimal_places=2, null=True, blank=True)

    stage = models.CharField(max_length=20, choices=Stage, default=Stage.WATCHING)
    notes = models.TextField(blank=True)
    rejected_because = models.CharField("Reason for rejecting", max_length=300, blank=True)
    inspection_date = models.DateField("Inspection", null=True, blank=True)
    auction_date = models.DateField("Auction or offers close", null=True, blank=True)
    cooling_off_date = models.DateField("Cooling-off ends", null=True, blank=True)
    finance_date = models.DateField("Finance due", null=True, blank=True)
    settlement_date = models.DateField("Settlement", null=True, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-created_at"]
        constraints = [models.UniqueConstraint(fields=["client", "key"], name="shortlisted_once")]

    def __str__(self) -> str:
        return ", ".join(filter(None, [self.address, f"{self.suburb} {self.state}".strip()]))
