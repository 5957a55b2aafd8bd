from uuid import UUID

from django.db import transaction
from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from properties.api.inputs import body, read
from properties.lib.edits import lock
from strategies.api.clients import CLIENT, ClientWork, client_of
from strategies.scenarios.models import Scenario
from strategies.scenarios.saving import NewScenario, save


class ScenarioSerializer(serializers.ModelSerializer[Scenario]):
    class Meta:
        model = Scenario
        fields = ["id", "client", "name", "calculator", "suburb", "inputs", "result", "rules_date", "calculated_on"]


class ScenarioRoutes(mixins.DestroyModelMixin, ClientWork[Scenario]):
    """Saved calculations. The result is always worked out here, from the inputs."""

    queryset = Scenario.objects.all()
    serializer_class = ScenarioSerializer

    @extend_schema(parameters=[CLIENT], request=body(NewScenario), responses={201: ScenarioSerializer})
    def create(self, request: Request) -> Response:
        scenario = save(client_of(request), read(NewScenario, request.data), timezone.localdate())
        return Response(ScenarioSerializer(scenario).data, 201)

    @extend_schema(request=body(NewScenario))
    def update(self, request: Request, id: UUID) -> Response:
        old, given = self.get_object(), read(NewScenario, request.data)
        with transaction.atomic():
            old.client.lock()
            lock(old)
            kept = {name: getattr(old, name) for name in {"name", "suburb"} - given.model_fields_set}
            scenario = save(
                old.client,
                given.model_copy(update=kept),
                timezone.localdate(),
                replacing=old,
                with_household=old.uses_household,
            )
        return Response(ScenarioSerializer(scenario).data)

    def perform_destroy(self, instance: Scenario) -> None:
        instance.delete()
        instance.client.announce("scenarios")
