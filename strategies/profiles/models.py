from django.db import models

from strategies.clients.models import Client


class Profile(models.Model):
    client = models.OneToOneField(Client, on_delete=models.CASCADE, related_name="profile")
    facts = models.JSONField(default=dict, blank=True, help_text="The known fields of `Facts`.")
    declined = models.JSONField(default=list, blank=True, help_text="Facts that the user would rather not give.")
    asked = models.JSONField(default=list, blank=True, help_text="Facts that were asked for and passed over.")
    asking = models.JSONField(default=list, blank=True, help_text="Facts that the open question asks for.")
    updated_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return f"Profile of {self.client}"


class Owner(models.Model):
    """A person, company, trust or fund on a title. The figures of the user and a partner are in the profile."""

    client = models.ForeignKey(Client, on_delete=models.CASCADE, related_name="owners")
    name = models.CharField(max_length=80)
    kind = models.CharField(max_length=24, default="individual")
    role = models.CharField(max_length=8, blank=True, help_text="you, partner or other. Blank until that is known.")
    taxable_income = models.DecimalField(max_digits=14, decimal_places=2, null=True)
    carried_rental_loss = models.DecimalField(max_digits=14, decimal_places=2, null=True)
    carried_capital_loss = models.DecimalField(max_digits=14, decimal_places=2, null=True)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["client", "name"], name="one_owner_per_name")]

    def __str__(self) -> str:
        return self.name


def profile_of(client: Client) -> Profile:
    """The stored profile, or an empty one. Reading never writes."""
    return Profile.objects.filter(client=client).first() or Profile(client=client)


def locked_profile(client: Client) -> Profile:
    """For a change inside a transaction, so that two parallel steps keep each other's facts."""
    client.lock()
    return Profile.objects.get_or_create(client=client)[0]
