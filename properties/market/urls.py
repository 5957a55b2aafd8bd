from django.urls import path

from properties.market import data_pages, suburb_pages

urlpatterns = [
    path("suburbs", suburb_pages.suburbs),
    path("suburbs/<int:place_id>", suburb_pages.suburb),
    path("data", data_pages.data),
    path("data/status", data_pages.status),
    path("data/fetch", data_pages.fetch),
    path("data/upload", data_pages.upload),
]
