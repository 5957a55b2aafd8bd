from django.urls import path

from chat.consumers import PageSocket

websocket_urlpatterns = [path("ws", PageSocket.as_asgi())]
