from django.urls import path

from agents.api.runs import Runs
from agents.api.tools import ToolList, tool_route
from agents.api.usage import UsageRows
from agents.tools.registry import public_tools
from properties.api.inputs import new_router

router = new_router()
router.register("runs", Runs, "api-runs")
router.register("usage", UsageRows, "api-usage")

urlpatterns = [*router.urls, path("tools", ToolList.as_view()), *map(tool_route, public_tools().values())]
