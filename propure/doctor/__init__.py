"""Checks that explain what is misconfigured. Each yields its findings, or raises a `Problem` for a fault."""

from typing import Literal

Finding = tuple[Literal["ok", "warning", "fault"], str]
