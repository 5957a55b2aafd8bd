from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from drf_spectacular.utils import OpenApiParameter, extend_schema
from pydantic import Field
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from chat.conversations import delete_conversation, rename, send_message, start_conversation
from chat.models import Message, Session
from properties.api.inputs import body, read
from properties.lib.rate_limits import count_message
from properties.shapes import Input
from strategies.api.clients import CLIENT, ClientWork, client_of

IDEMPOTENCY_KEY = OpenApiParameter(
    "Idempotency-Key",
    str,
    OpenApiParameter.HEADER,
    description="Any text of up to 200 characters. A repeat within the conversation gives the first one's run.",
)


class NewSession(Input):
    title: str = Field("", max_length=120, description="Default: the start of the first message.")


class NewTitle(Input):
    title: str = Field(min_length=1, max_length=120)


class NewMessage(Input):
    text: str = Field(min_length=1)
    agent: str = Field("", description="Who answers. Default: the Orchestrator, or whoever it last handed over to.")


class SessionSerializer(serializers.ModelSerializer[Session]):
    class Meta:
        model = Session
        fields = ["id", "client", "title", "external_id", "created_at", "updated_at"]


class MessageSerializer(serializers.ModelSerializer[Message]):
    status = serializers.CharField(source="run.status", help_text="The run's. An answer's text is set when it ends.")

    class Meta:
        model = Message
        fields = ["id", "role", "text", "run", "status", "created_at"]


class AcceptedSerializer(serializers.Serializer[Any]):
    run = serializers.UUIDField()


class Sessions(mixins.DestroyModelMixin, ClientWork[Session]):
    """Conversations, the latest first. Deleting one keeps its usage rows."""

    queryset = Session.objects.all()
    serializer_class = SessionSerializer

    @extend_schema(parameters=[CLIENT], request=body(NewSession), responses={201: SessionSerializer})
    def create(self, request: Request) -> Response:
        client, given = client_of(request), read(NewSession, request.data)
        with transaction.atomic():
            session = start_conversation(client)
            if given.title:
                rename(session, given.title)
        return Response(SessionSerializer(session).data, 201)

    @extend_schema(request=body(NewTitle))
    def partial_update(self, request: Request, id: UUID) -> Response:
        rename(session := self.get_object(), read(NewTitle, request.data).title)
        return Response(SessionSerializer(session).data)

    def perform_destroy(self, instance: Session) -> None:
        delete_conversation(instance)

    @extend_schema(responses=MessageSerializer(many=True))
    @action(["GET"], detail=True)
    def messages(self, request: Request, id: UUID) -> Response:
        """The history, oldest first."""
        messages: QuerySet[Any] = self.get_object().messages.select_related("run").defer("run__transcript")
        return self.get_paginated_response(MessageSerializer(self.paginate_queryset(messages), many=True).data)

    @extend_schema(parameters=[IDEMPOTENCY_KEY], request=body(NewMessage), responses={202: AcceptedSerializer})
    @messages.mapping.post
    def send(self, request: Request, id: UUID) -> Response:
        """Send a message. The answer is worked out in the background: follow it by its run."""
        session, given = self.get_object(), read(NewMessage, request.data)
        count_message(session.user_id)
        key = request.headers.get("Idempotency-Key", "")
        run = send_message(session, given.text, idempotency_key=key, agent=given.agent)
        return Response({"run": run.id}, 202, headers={"Location": f"/api/v1/runs/{run.id}"})
