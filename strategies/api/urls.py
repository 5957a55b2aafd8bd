from django.urls import path

from properties.api.inputs import new_router
from strategies.api.calendar_file import CalendarView
from strategies.api.clients import Clients
from strategies.api.profiles import ProfileView
from strategies.api.reports import Reports
from strategies.api.scenarios import ScenarioRoutes
from strategies.api.strategies import Strategies

router = new_router()
router.register("clients", Clients, "api-clients")
router.register("strategies", Strategies, "api-strategies")
router.register("scenarios", ScenarioRoutes, "api-scenarios")
router.register("reports", Reports, "api-reports")

urlpatterns = [path("profile", ProfileView.as_view()), path("calendar", CalendarView.as_view()), *router.urls]
