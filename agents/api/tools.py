"""Every tool is a route of its own, so that the schema gives each one's real input and result."""

from typing import Any

from django.urls import URLPattern, path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import GenericAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from agents.tools.registry import Caller, Tool, public_tools
from properties.api.inputs import body
from properties.api.schemas import output_schema
from properties.requests import signed_in
from strategies.api.clients import CLIENT, client_of


class ToolSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    title = serializers.CharField()
    description = serializers.CharField()
    writes = serializers.BooleanField(help_text="Whether it changes saved work.")
    available = serializers.BooleanField(help_text="False where its service is not configured.")


class ToolList(GenericAPIView[Any]):
    @extend_schema(operation_id="tools_list", responses=ToolSerializer(many=True))
    def get(self, request: Request) -> Response:
        page = self.paginate_queryset(list(public_tools().values()))
        return self.get_paginated_response(ToolSerializer(page, many=True).data)


def tool_route(tool: Tool) -> URLPattern:
    class RunTool(APIView):
        @extend_schema(
            operation_id=tool.name,
            summary=tool.title,
            description=tool.description,
            parameters=[CLIENT],
            request=body(tool.input_model),
            responses={200: output_schema(tool.result_model)},
        )
        def post(self, request: Request) -> Response:
            caller = Caller(signed_in(request), client_of(request))
            return Response(tool.run(dict(request.data), caller).model_dump(mode="json"))

    return path(f"tools/{tool.name}", RunTool.as_view())
