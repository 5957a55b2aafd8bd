from django.urls import path

from chat.consumers import ChatSocket, PageSocket

websocket_urlpatterns = [
    path("ws", PageSocket.as_asgi()),
    path("ws/chat/<uuid:session_id>", ChatSocket.as_asgi()),
]
