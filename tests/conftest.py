import pytest
from django.contrib.auth.models import User

from agents.tools.registry import Caller, all_tools
from strategies.clients.current import first_client


@pytest.fixture
def user(db):
    return User.objects.create_user("investor")


@pytest.fixture
def caller(user):
    return Caller(user, first_client(user))


@pytest.fixture
def stranger(db):
    other = User.objects.create_user("stranger")
    return Caller(other, first_client(other))


@pytest.fixture
def pages(client, user):
    """Django's test client, signed in as `user`."""
    client.force_login(user)
    return client


@pytest.fixture
def call(caller):
    """Run a tool as `user`, and give its result as JSON."""

    def run(tool_name, /, **given):
        return all_tools()[tool_name].run(given, caller).model_dump(mode="json")

    return run
