"""The usage dashboard and thread review. They are here because they need both usage and conversations."""

from chat.admin import threads, usage

__all__ = ["threads", "usage"]
