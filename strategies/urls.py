from django.urls import path

from strategies.checklist import views as checklist
from strategies.clients import views as clients
from strategies.profiles import views as profiles
from strategies.scenarios import comparison, editor
from strategies.scenarios import views as scenarios
from strategies.shortlist import views as shortlist
from strategies.strategy import views as strategy

urlpatterns = [
    path("profile", profiles.profile_page),
    path("panel/profile", profiles.panel),
    path("strategies", strategy.strategies_page),
    path("strategies/<uuid:id>", strategy.change),
    path("strategies/<uuid:id>/steps", strategy.step),
    path("shortlist", shortlist.shortlist_page),
    path("shortlist/<uuid:id>", shortlist.item_page),
    path("shortlist/<uuid:id>/remove", shortlist.remove),
    path("shortlist/<uuid:id>/checks", checklist.mark),
    path("calculators", editor.index),
    path("calculators/<slug:name>", editor.editor_page),
    path("scenarios", scenarios.scenarios_page),
    path("scenarios/<uuid:id>/refresh", scenarios.refresh),
    path("scenarios/<uuid:id>/delete", scenarios.delete),
    path("compare", comparison.compare_page),
    path("checklist", checklist.checklist_page),
    path("clients", clients.clients_page),
    path("clients/switch", clients.switch),
    path("clients/<uuid:id>", clients.change),
]
