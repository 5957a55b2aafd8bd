"""A chat page without a browser: the same cookies, form post and websocket."""

import json
import time
import uuid

import httpx
from websockets.asyncio.client import connect

NO_RATE_LIMITS = {"PROPURE_MESSAGES_PER_MINUTE": "1000000", "PROPURE_REQUESTS_PER_MINUTE": "1000000"}


def signed_in_cookies(site):
    with httpx.Client(timeout=60) as client:
        client.get(link := site.sign_in_link())
        client.post(link, headers={"X-CSRFToken": client.cookies["csrftoken"]})
        return dict(client.cookies)


class Tab:
    def __init__(self, site, cookies, http):
        self.site, self.cookies, self.http, self.session = site, cookies, http, str(uuid.uuid4())
        self.headers = {"Cookie": "; ".join(f"{name}={value}" for name, value in cookies.items())}
        self.since = int(time.time())

    async def open(self):
        address = f"{self.site.url.replace('http', 'ws')}/ws/chat/{self.session}?since={self.since}"
        self.socket = await connect(
            address, origin=self.site.url, additional_headers=self.headers, max_size=None, max_queue=None, proxy=None
        )
        return self

    async def send(self, text, key=None):
        headers = self.headers | {"X-CSRFToken": self.cookies["csrftoken"], "HX-Request": "true"}
        form = {"text": text, "key": key or uuid.uuid4().hex}
        (
            await self.http.post(f"{self.site.url}/chat/{self.session}/messages", data=form, headers=headers)
        ).raise_for_status()

    async def receive(self):
        return json.loads(await self.socket.recv())

    async def until_answered(self, marker):
        """Every message up to the finished turn that holds `marker`, each with the time that it came."""
        heard = []
        while not (heard and heard[-1][1].get("news") and marker in heard[-1][1]["content"]):
            message = await self.receive()
            heard.append((time.monotonic(), message))
        return heard

    async def turn(self, text, marker):
        await self.send(text)
        return await self.until_answered(marker)
