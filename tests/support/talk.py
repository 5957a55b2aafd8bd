"""A conversation with the engine in the test's own process."""

from agents.models import Run, RunStatus
from chat.conversations import send_message, start_conversation
from tests.support.servers import wait_for


class Talk:
    def __init__(self, client):
        self.session = start_conversation(client)

    def send(self, text, **options):
        return send_message(self.session, text, **options)

    def ask(self, text, **options):
        return settled(self.send(text, **options))


def settled(run):
    """The run, once it has ended or is waiting for a person."""
    still = Run.objects.filter(id=run.id).exclude(status__in=(RunStatus.QUEUED, RunStatus.RUNNING))
    return wait_for(still.first, 120, "the run to settle")
