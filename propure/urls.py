from django.contrib import admin
from django.urls import include, path

from propure.health import healthz

urlpatterns = [
    path("healthz", healthz),
    path("admin/", admin.site.urls),
    path("", include("propure.accounts.urls")),
    path("", include("chat.urls")),
    path("", include("strategies.urls")),
    path("", include("strategies.holdings.urls")),
    path("", include("strategies.reports.urls")),
    path("", include("properties.market.urls")),
    path("", include("properties.listings.urls")),
]
