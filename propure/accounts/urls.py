from django.conf import settings
from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from propure.accounts import entry

sign_in = LoginView.as_view(
    template_name="accounts/sign_in.html", extra_context={"sign_up_open": lambda: settings.PROPURE_SIGN_UP}
)

urlpatterns = [
    path("sign-in", sign_in, name="sign-in"),
    path("sign-in/<str:secret>", entry.use_link, name="sign-in-link"),
    path("sign-out", LogoutView.as_view(), name="sign-out"),
    path("sign-up", entry.sign_up, name="sign-up"),
    path("join/<str:secret>", entry.join, name="join"),
]
