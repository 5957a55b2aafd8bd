from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from properties.api.inputs import body, read
from properties.api.schemas import output_schema
from properties.shapes import Part
from strategies.api.clients import CLIENT, client_of
from strategies.clients.models import Client
from strategies.known_facts import known_facts
from strategies.profiles.discovery import edit_facts
from strategies.profiles.facts import Facts


class KnownProfile(Part):
    client: str
    facts: Facts
    missing: list[str]
    next_question: str | None


def _profile(client: Client) -> Response:
    known = known_facts(client)
    profile = KnownProfile(
        client=str(client.id), facts=known["profile"], missing=known["missing"], next_question=known["next_question"]
    )
    return Response(profile.model_dump(mode="json"))


@extend_schema(parameters=[CLIENT], responses={200: output_schema(KnownProfile)})
class ProfileView(APIView):
    def get(self, request: Request) -> Response:
        """What is known about a client."""
        return _profile(client_of(request))

    @extend_schema(request=body(Facts))
    def patch(self, request: Request) -> Response:
        """Change the facts given. Null makes a fact unknown again."""
        client = client_of(request)
        forgotten = {name: None for name in Facts.model_fields if name in request.data}
        edit_facts(client, forgotten | read(Facts, request.data).known())
        return _profile(client)
