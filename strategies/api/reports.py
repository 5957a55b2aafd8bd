from uuid import UUID

from django.db.models import F
from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from pydantic import Field
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from properties.api.inputs import body, read
from properties.shapes import Input
from strategies.api.clients import CLIENT, ClientWork, client_of
from strategies.reports import drafting
from strategies.reports.downloads import CONTENT_TYPES, download
from strategies.reports.models import Report


class NewReport(Input):
    title: str = Field("", max_length=160)
    prose: str = Field("", max_length=drafting.LONGEST_PROSE, description="Markdown. Tables are added.")
    sections: list[drafting.SectionInput] = Field(
        default_factory=list, max_length=drafting.MOST_SECTIONS, description="Default: the saved scenarios."
    )


class ReportSerializer(serializers.ModelSerializer[Report]):
    issued_at = serializers.DateTimeField(allow_null=True, help_text="Null for a draft.")

    class Meta:
        model = Report
        fields = ["id", "client", "title", "prose", "calculated_on", "created_at", "issued_at"]


class Reports(mixins.DestroyModelMixin, ClientWork[Report]):
    """A client's reports. Only a draft can be changed or deleted."""

    queryset = Report.objects.annotate(issued_at=F("issue__issued_at"))
    serializer_class = ReportSerializer

    @extend_schema(parameters=[CLIENT], request=body(NewReport), responses={201: ReportSerializer})
    def create(self, request: Request) -> Response:
        client, given = client_of(request), read(NewReport, request.data)
        sections = given.sections or drafting.from_scenarios(list(client.scenarios.order_by("created_at")))
        report = drafting.create_draft(client, given.title, given.prose, sections)
        return Response(ReportSerializer(self.get_queryset().get(id=report.id)).data, 201)

    @extend_schema(request=body(drafting.Wording))
    def update(self, request: Request, id: UUID) -> Response:
        drafting.reword(self.get_object(), read(drafting.Wording, request.data))
        return self.retrieve(request)

    def perform_destroy(self, instance: Report) -> None:
        drafting.delete_draft(instance)

    @extend_schema(request=None)
    @action(["POST"], detail=True)
    def issue(self, request: Request, id: UUID) -> Response:
        """Fix the report and its files as they stand."""
        drafting.issue(self.get_object())
        return self.retrieve(request)

    @extend_schema(responses={(200, CONTENT_TYPES["pdf"]): bytes})
    @action(["GET"], detail=True)
    def pdf(self, request: Request, id: UUID) -> HttpResponse:
        """The report as a PDF."""
        return download(drafting.pdf_of(report := self.get_object()), report.title, "pdf")

    @extend_schema(responses={(200, CONTENT_TYPES["xlsx"]): bytes})
    @action(["GET"], detail=True)
    def workbook(self, request: Request, id: UUID) -> HttpResponse:
        """The report as an Excel workbook."""
        return download(drafting.workbook_of(report := self.get_object()), report.title, "xlsx")
