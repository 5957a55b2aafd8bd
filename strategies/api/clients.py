from typing import Any, TypeVar

from django.db.models import Model, QuerySet
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import mixins, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import GenericViewSet

from properties.api.inputs import body, read
from properties.lib.requests import signed_in
from strategies.clients.current import chosen_client, first_client
from strategies.clients.editing import ClientName, delete_client, name_client
from strategies.clients.models import Client

Work = TypeVar("Work", bound=Model)

CLIENT = OpenApiParameter("client", str, description="A client's id or name. Default: your first client.")


def client_of(request: Request) -> Client:
    return chosen_client(signed_in(request), request.query_params.get("client"))


class ClientWork(mixins.RetrieveModelMixin, mixins.ListModelMixin, GenericViewSet[Work]):
    # A list holds one client's work. An id is enough to find any of the user's own.
    lookup_field = "id"
    lookup_value_converter = "uuid"

    def get_queryset(self) -> QuerySet[Work]:
        own = super().get_queryset().filter(client__user=signed_in(self.request))
        return own.filter(client=client_of(self.request)) if self.action == "list" else own

    @extend_schema(parameters=[CLIENT])
    def list(self, request: Request, *args: Any, **kwargs: Any) -> Response:
        return super().list(request, *args, **kwargs)


class ClientSerializer(serializers.ModelSerializer[Client]):
    class Meta:
        model = Client
        fields = ["id", "name", "created_at"]


class Clients(mixins.RetrieveModelMixin, mixins.ListModelMixin, mixins.DestroyModelMixin, GenericViewSet[Client]):
    """The people that you act for. Deleting one deletes all the work saved for them."""

    queryset = Client.objects.none()
    serializer_class = ClientSerializer
    lookup_field = "id"
    lookup_value_converter = "uuid"

    def get_queryset(self) -> QuerySet[Client]:
        return first_client(signed_in(self.request)).user.clients.all()

    @extend_schema(request=body(ClientName), responses={201: ClientSerializer})
    def create(self, request: Request) -> Response:
        # The user's own client is made first, so that the default stays theirs.
        client = Client(user=first_client(signed_in(request)).user)
        name_client(client, read(ClientName, request.data).name)
        return Response(ClientSerializer(client).data, 201)

    @extend_schema(request=body(ClientName))
    def partial_update(self, request: Request, id: str) -> Response:
        name_client(client := self.get_object(), read(ClientName, request.data).name)
        return Response(ClientSerializer(client).data)

    def perform_destroy(self, instance: Client) -> None:
        delete_client(instance)
