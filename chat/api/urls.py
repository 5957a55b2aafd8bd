from django.urls import include, path

from chat.api.sessions import Sessions
from chat.api.use_chat import Chat, Resume
from properties.api.inputs import new_router

router = new_router()
router.register("sessions", Sessions, "api-sessions")

urlpatterns = [
    path("v1/", include(router.urls)),
    path("chat", Chat.as_view()),
    path("chat/<path:id>/stream", Resume.as_view()),
]
