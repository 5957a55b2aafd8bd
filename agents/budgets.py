"""Spending limits, checked before every model call."""

import os
from decimal import Decimal

from django.contrib.auth.models import User
from django.db.models import Sum
from django.utils import timezone

from agents.models import Usage
from properties.errors import Problem


def check_budget(user: User) -> None:
    month = Usage.objects.filter(created_at__gte=timezone.localtime().replace(day=1, hour=0, minute=0, second=0))
    for setting, rows in (("PROPURE_BUDGET_SITE", month), ("PROPURE_BUDGET_USER", month.filter(user=user))):
        if (limit := os.environ.get(setting)) and (rows.aggregate(cost=Sum("cost"))["cost"] or 0) >= Decimal(limit):
            raise Problem(f"This month's model budget is used up ({setting}). The calculators and pages still work.")
