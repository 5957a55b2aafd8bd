from typing import Any

from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from properties.api.inputs import body, read
from properties.api.schemas import output_schema
from strategies.api.clients import CLIENT, ClientWork, client_of
from strategies.strategy import editing
from strategies.strategy.criteria import Criteria, criteria_of
from strategies.strategy.models import Strategy


class NextStepSerializer(serializers.Serializer[Any]):
    text = serializers.CharField()
    done = serializers.BooleanField()


class StrategySerializer(serializers.ModelSerializer[Strategy]):
    name = serializers.CharField(source="__str__")
    criteria = serializers.SerializerMethodField()
    next_steps = NextStepSerializer(many=True)

    class Meta:
        model = Strategy
        fields = ["id", "client", "name", "type", "status", "budget", "risk_tolerance", "criteria", "next_steps"]

    @extend_schema_field(output_schema(Criteria))
    def get_criteria(self, strategy: Strategy) -> dict[str, Any]:
        return criteria_of(strategy).model_dump(mode="json")


class Strategies(ClientWork[Strategy]):
    """A client's strategies. One is put away by setting its status to ARCHIVED, which keeps its history."""

    queryset = Strategy.objects.all()
    serializer_class = StrategySerializer

    @extend_schema(parameters=[CLIENT], request=body(editing.NewStrategy), responses={201: StrategySerializer})
    def create(self, request: Request) -> Response:
        strategy = editing.create(client_of(request), read(editing.NewStrategy, request.data))
        return Response(StrategySerializer(strategy).data, 201)

    @extend_schema(request=body(editing.StrategyUpdate))
    def partial_update(self, request: Request, id: str) -> Response:
        strategy = self.get_object()
        given = read(editing.StrategyUpdate, request.data).model_copy(update={"strategy_id": str(strategy.id)})
        return Response(StrategySerializer(editing.update(strategy.client, given)[0]).data)
