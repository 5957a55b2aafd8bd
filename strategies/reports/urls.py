from django.urls import path

from strategies.reports import views
from strategies.screening.views import screening

urlpatterns = [
    path("screening", screening),
    path("reports", views.reports),
    path("reports/letterhead", views.letterhead),
    path("reports/logo", views.logo),
    path("reports/<uuid:id>", views.report),
    path("reports/<uuid:id>/pdf", views.pdf),
    path("reports/<uuid:id>/workbook", views.workbook),
    path("reports/<uuid:id>/copy", views.copy),
    path("reports/<uuid:id>/delete", views.delete),
]
