import pytest
from django.core.cache import cache
from django.test import Client

from propure.accounts.tokens import new_token


class JSONClient(Client):
    def post(self, path, data=None, content_type="application/json", **more):
        return super().post(path, data or {}, content_type, **more)

    def patch(self, path, data):
        return super().patch(path, data, "application/json")

    def put(self, path, data):
        return super().put(path, data, "application/json")


@pytest.fixture
def api(user, settings):
    """Django's test client, with `user`'s token."""
    settings.MIDDLEWARE = [each for each in settings.MIDDLEWARE if not each.startswith("servestatic")]
    cache.clear()
    return JSONClient(headers={"Authorization": f"Bearer {new_token(user, 'test')}"})
