from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import mixins, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.viewsets import GenericViewSet

from properties.api.inputs import body, query, read, read_query
from properties.lib.requests import signed_in
from properties.listings import editing
from properties.listings.details import Details, ListingToSave
from properties.listings.models import Listing, ListingPrice
from properties.listings.provenance import Fact, facts_of
from properties.listings.records import FACTS, WORDS
from properties.listings.search import Search, matching

FOR_THE_TOOL = ("limit", "use_strategy", "live")


class PriceSerializer(serializers.ModelSerializer[ListingPrice]):
    class Meta:
        model = ListingPrice
        fields = ["kind", "date", "low", "high", "source"]


class SourceSerializer(serializers.Serializer[Fact]):
    fact = serializers.CharField(source="name")
    source = serializers.CharField()  # type: ignore[assignment]
    date = serializers.DateField()
    own = serializers.BooleanField(help_text="You set it, so imports leave it alone.")


class ListingSerializer(serializers.ModelSerializer[Listing]):
    gross_yield = serializers.FloatField(allow_null=True)
    url = serializers.CharField()
    prices = PriceSerializer(many=True)
    sources = serializers.SerializerMethodField()

    class Meta:
        model = Listing
        fields = [
            *("id", "external_id", "example", "status", "under_offer", "source", "as_of"),
            *("address", "suburb", "state", "postcode", "latitude", "longitude", "approximate"),
            *("price_low", "price_high", "price_text", "weekly_rent", "gross_yield", "prices", *FACTS, *WORDS),
            "sources",
        ]

    @extend_schema_field(SourceSerializer(many=True))
    def get_sources(self, listing: Listing) -> Any:
        return SourceSerializer(facts_of(listing), many=True).data  # type: ignore[arg-type]


class Listings(mixins.RetrieveModelMixin, mixins.DestroyModelMixin, GenericViewSet[Listing]):
    """Your listings. They belong to you, not to one client."""

    queryset = Listing.objects.none()
    serializer_class = ListingSerializer
    lookup_field = "id"
    lookup_value_converter = "int"

    def get_queryset(self) -> QuerySet[Listing]:
        return signed_in(self.request).listings.all()

    @extend_schema(parameters=[each for each in query(Search) if each.name not in FOR_THE_TOOL])
    def list(self, request: Request) -> Response:
        """Those for sale, unless `status` says otherwise."""
        found = (
            matching(signed_in(request), read_query(Search, request)).defer(None).prefetch_related("prices", "facts")
        )
        return self.get_paginated_response(ListingSerializer(self.paginate_queryset(found), many=True).data)

    @extend_schema(request=body(ListingToSave), responses={201: ListingSerializer})
    def create(self, request: Request) -> Response:
        """Add a listing from its details or its pasted text, or update the one at that address."""
        saved = editing.save_listing(signed_in(request), *read(ListingToSave, request.data).read()).listing
        return Response(ListingSerializer(self.get_queryset().get(id=saved.id)).data, 201)

    @extend_schema(request=body(Details))
    def partial_update(self, request: Request, id: int) -> Response:
        """Change the details given. Null makes one unknown again."""
        listing, given = self.get_object(), read(Details, request.data)
        editing.edit(
            signed_in(request), listing.pk, given, [name for name in Details.model_fields if name in request.data]
        )
        return self.retrieve(request)

    def perform_destroy(self, instance: Listing) -> None:
        editing.delete_listing(signed_in(self.request), instance.pk)
