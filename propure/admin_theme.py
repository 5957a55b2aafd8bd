"""The admin's front page, menu and colours."""

from typing import Any

from django.http import HttpRequest

SHADES = (50, 100, 200, 300, 400, 500, 600, 700, 800, 900, 950)
GREENS = [
    "#f0f8f4",
    "#e1eee6",
    "#bfe2d1",
    "#9ddac1",
    "#7fd0b0",
    "#2f9675",
    "#1d7a5f",
    "#175c48",
    "#144a3b",
    "#12332a",
    "#0b1f18",
]


def _item(title: str, icon: str, model: str, concern: str = "") -> dict[str, Any]:
    app, name = model.split(".")
    path = f"/admin/{app}/{name}/"

    def is_open(request: HttpRequest) -> bool:
        return request.path.startswith(path) and request.GET.get("concern", "") == concern

    def may_view(request: HttpRequest) -> bool:
        return request.user.has_perm(f"{app}.view_{name}")

    link = f"{path}?concern={concern}" if concern else path
    return {"title": title, "icon": icon, "link": link, "permission": may_view, "active": is_open}


UNFOLD: dict[str, Any] = {
    "SITE_TITLE": "Propure",
    "SITE_HEADER": "Propure",
    "SITE_SYMBOL": "home",
    "SITE_FAVICONS": [{"rel": "icon", "href": "/static/propure/icon.svg"}],
    "DASHBOARD_CALLBACK": "chat.admin.dashboard.dashboard",
    "STYLES": ["/static/propure/admin.css"],
    "COLORS": {"primary": dict(zip(map(str, SHADES), GREENS, strict=True))},
    "SIDEBAR": {
        "show_all_applications": True,
        "navigation": [
            {
                "title": "Usage",
                "items": [
                    {"title": "Dashboard", "icon": "monitoring", "link": "/admin/"},
                    _item("Model calls", "receipt_long", "agents.usage"),
                    _item("Budgets", "savings", "agents.budget"),
                ],
            },
            {
                "title": "Thread review",
                "items": [
                    _item("Conversations", "forum", "chat.session"),
                    _item("Failures", "error", "chat.session", "failed"),
                    _item("Unverified figures", "help", "chat.session", "unverified"),
                    _item("Marked down", "thumb_down", "chat.session", "marked_down"),
                ],
            },
            {
                "title": "Accounts",
                "items": [
                    _item("Users", "person", "auth.user"),
                    _item("Failed sign-ins", "lock", "axes.accessattempt"),
                    {"title": "Back to Propure", "icon": "arrow_back", "link": "/", "active": False},
                ],
            },
        ],
    },
}
