"""Logging to standard error, with secrets taken out of every line and traceback."""

import logging
import os
import re
from typing import Any

from django.core.exceptions import ImproperlyConfigured

LEVELS = ("DEBUG", "INFO", "WARNING", "ERROR")
OUR_PACKAGES = ("propure", "chat", "agents", "strategies", "properties")
SECRET_SETTING = re.compile(r"(KEY|SECRET|TOKEN|PASSWORD)$")
SHORTEST_SECRET = 8  # hiding a key like "none" would only garble the log
# Each keeps its first group, and hides the rest.
SECRET_SHAPES = [
    re.compile(r"((?:/|%2F)(?:sign-in|join)(?:/|%2F))[\w-]+", re.I),
    re.compile(r"(\bpropure_)[\w-]{40,}"),
    re.compile(r"(\bBearer\s+)[\w.~+/=-]{8,}", re.I),
    re.compile(r"(://[^/\s:@]*:)[^/\s]+(?=@)"),
    re.compile(r"([?&][\w-]{0,30}(?:key|token|secret|password)=)[^&\s'\"]+", re.I),
]


def without_secrets(text: str) -> str:
    for name, value in os.environ.copy().items():
        if SECRET_SETTING.search(name) and len(value.strip()) >= SHORTEST_SECRET:
            text = text.replace(value.strip(), "[hidden]")
    for shape in SECRET_SHAPES:
        text = shape.sub(r"\1[hidden]", text)
    return text


class DiscreetFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return without_secrets(super().format(record))


def logging_config(level: str, deployed: bool) -> dict[str, Any]:
    """The level is for Propure's own lines; libraries chatter only at DEBUG. A deployed site logs each run's steps."""
    chosen = level.strip().upper()
    if chosen and chosen not in LEVELS:
        raise ImproperlyConfigured(f"PROPURE_LOG_LEVEL must be one of {', '.join(LEVELS)}, not {level}.")
    libraries = chosen if chosen in ("DEBUG", "ERROR") else "WARNING"
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {"plain": {"()": DiscreetFormatter, "fmt": "%(asctime)s %(levelname)s %(name)s %(message)s"}},
        "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
        "root": {"handlers": ["stderr"], "level": libraries},
        "loggers": {
            **{name: {"level": chosen or "WARNING"} for name in OUR_PACKAGES},
            "agents.engine": {"level": chosen or ("INFO" if deployed else "WARNING")},
            "django": {"handlers": [], "level": libraries},  # its own handler would print secrets
        },
    }
