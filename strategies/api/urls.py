from django.urls import path

from properties.api.inputs import new_router
from strategies.api.clients import Clients
from strategies.api.profiles import ProfileView
from strategies.api.strategies import Strategies

router = new_router()
router.register("clients", Clients, "api-clients")
router.register("strategies", Strategies, "api-strategies")

urlpatterns = [path("profile", ProfileView.as_view()), *router.urls]
