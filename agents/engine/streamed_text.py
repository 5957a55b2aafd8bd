"""Pushing a model's text as it comes, and saving it as it goes."""

import time
from collections.abc import Callable

from agents.engine.claims import Claim, Lost
from agents.engine.signals import run_changed
from agents.llm.exchange import Reply
from properties.lib.store import release_connection

# Seconds between pushes and between saves. A busy process spaces them out, so that it falls behind on nobody.
PUSH_EVERY, PUSH_SHARE, SLOWEST_PUSH = 0.05, 0.008, 0.2
SAVE_EVERY, SAVE_SHARE, SLOWEST_SAVE = 0.5, 0.125, 5

_streaming: set["StreamedText"] = set()


class StreamedText:
    def __init__(self, claim: Claim) -> None:
        self.claim = claim
        self.pushed = 0
        self.saved_at = 0.0

    def hear(self, complete: Callable[[Callable[[str], float]], Reply]) -> Reply:
        _streaming.add(self)
        try:
            return complete(self.watch)
        finally:
            _streaming.discard(self)

    def watch(self, text: str) -> float:
        """Takes the text so far, and gives the seconds until it should be called again."""
        claim, step, crowd = self.claim, self.claim.step, len(_streaming)
        if claim.lost.is_set():
            raise Lost
        first = not self.pushed  # saving would hold up the first word, so that waits for the next call
        if len(text) > self.pushed:
            # A push holds all that is not saved yet, so it makes good any earlier one that a reader missed.
            run_changed.send_robust(None, run_id=step.run_id, events=[claim.tree.delta(step, text, len(step.text))])
            self.pushed = len(text)
        due = self.saved_at + min(max(SAVE_EVERY, crowd * SAVE_SHARE), SLOWEST_SAVE)
        if not first and len(text) > len(step.text) and time.monotonic() >= due:
            claim.save_text(text)
            self.saved_at = time.monotonic()
            release_connection()
        return min(max(PUSH_EVERY, crowd * PUSH_SHARE), SLOWEST_PUSH)
