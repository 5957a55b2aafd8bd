"""The websocket that every signed-in page holds."""

from typing import Any

from channels.generic.websocket import AsyncJsonWebsocketConsumer


class PageSocket(AsyncJsonWebsocketConsumer):  # type: ignore[misc]
    async def connect(self) -> None:
        user = self.scope.get("user")
        if user is None or not user.is_authenticated:
            await self.close()
            return
        self.groups = [f"user.{user.id}"]
        await self.channel_layer.group_add(self.groups[0], self.channel_name)
        await self.accept()

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None, **kwargs: Any) -> None:
        """Pages act by POST, which CSRF protects. Nothing sent here is read."""

    async def changed(self, event: dict[str, Any]) -> None:
        await self.send_json({"changed": event["topic"]})

    async def run_started(self, event: dict[str, Any]) -> None:
        """Only a chat page follows runs."""
