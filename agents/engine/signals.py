"""How the engine tells `chat` what happened, without knowing of it."""

from django.dispatch import Signal

# After commit, and for text that is not saved yet. Arguments: run_id, events.
run_changed = Signal()
# Inside the transaction that ends a run, or reopens it for a retry. Argument: run.
answer_changed = Signal()
