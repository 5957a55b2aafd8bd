"""Settings, from the environment or a `.env` file. Only this file and start-up know which mode is on."""

import os
import re
from datetime import timedelta
from importlib.resources import files
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

import django_stubs_ext
from django.core.exceptions import ImproperlyConfigured

from properties.lib.files.uploads import MOST_FILES
from properties.lib.json_input import LARGEST_BODY
from propure import admin_theme
from propure.environment import env, flag, group, secrets, text, whole_number
from propure.home import open_home, stored_secret
from propure.logs import logging_config

django_stubs_ext.monkeypatch()
# An appraisal's matrices are small, and on a busy machine numpy's threads spend far longer waiting for each other.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

BASE_DIR = Path(__file__).resolve().parent.parent
if (ENV_FILE := Path(text("PROPURE_ENV_FILE", "The file to read settings from.", ".env"))).is_file():
    env.read_env(ENV_FILE)

PROPURE_HOME: Path = open_home(
    text("PROPURE_HOME", "Holds the embedded store, secret key and uploads, at mode 0700. Unset: the user data folder.")
)
PROPURE_URL = text("PROPURE_URL", "The public address. Only it and loopback are answered.").strip().rstrip("/").lower()
PROPURE_TILE_URL = text("PROPURE_TILE_URL", "Map tiles. Empty: none.", "https://tile.openstreetmap.org/{z}/{x}/{y}.png")
PROPURE_FETCH_MIRROR = text("PROPURE_FETCH_MIRROR", "Asked in place of data publishers and map services.").rstrip("/")
SECRET_KEY = text("PROPURE_SECRET_KEY", "Signs sessions. Unset: made in `PROPURE_HOME`.") or stored_secret(PROPURE_HOME)
SECRETS = secrets()
DEBUG = flag("PROPURE_DEBUG", "Django's debug pages. Never on a public address.")
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]", *filter(None, [urlsplit(PROPURE_URL).hostname])]
if PROPURE_URL and not re.fullmatch(r"https?://[^/?#@*\s]+", PROPURE_URL):
    raise ImproperlyConfigured(f"PROPURE_URL must be like https://example.com, with no path, not {PROPURE_URL}.")

PROPURE_SIGN_UP = flag("PROPURE_SIGN_UP", "Lets anyone make an account.")
PROPURE_WORKER_THREADS = whole_number("PROPURE_WORKER_THREADS", "Steps that one worker runs at once.", 64)
PROPURE_MAX_MESSAGE_CHARS = whole_number("PROPURE_MAX_MESSAGE_CHARS", "The longest message.", 20_000)
PROPURE_MESSAGES_PER_MINUTE = whole_number("PROPURE_MESSAGES_PER_MINUTE", "For each user. 0 is no limit.", 120)
PROPURE_REQUESTS_PER_MINUTE = whole_number("PROPURE_REQUESTS_PER_MINUTE", "Each user's API calls. 0 is no limit.", 6000)

# Models and outside services

MODELS = group(
    {
        "PROPURE_MODEL": "A litellm model name, or `basic`.",
        "GEMINI_API_KEY": "The only provider's key that selects a model by itself.",
        "PROPURE_MODEL_API_BASE": "The address of a local or compatible server.",
        "PROPURE_MODEL_API_KEY": "That server's key.",
        "PROPURE_MODEL_<AGENT>": "One agent's model. It takes its own `_API_BASE`, `_API_KEY` and `_CONTEXT_TOKENS`.",
        "PROPURE_MODEL_TIMEOUT": "Seconds of silence before a call is given up. Unset: 120, or 600 for a local server.",
        "PROPURE_MODEL_CONTEXT_TOKENS": "The context window. Unset: litellm's figure, or 16,000.",
        "PROPURE_EMBEDDING_MODEL": "`local` if unset; `words` for none; or a litellm model, for past conversations.",
        "PROPURE_EMBEDDING_MODEL_API_BASE": "That model's address.",
        "PROPURE_EMBEDDING_MODEL_API_KEY": "That model's key.",
    }
)
BUDGETS = group(
    {
        "PROPURE_BUDGET_SITE": "US dollars a month for the site. Unset: no limit.",
        "PROPURE_BUDGET_USER": "The same for each user.",
        "PROPURE_BUDGET_SITE_TOKENS": "Tokens a month for the site, in and out together. Unset: no limit.",
        "PROPURE_BUDGET_USER_TOKENS": "The same for each user.",
    }
)
PLANS = text("PROPURE_PLANS", "`off` leaves the plain tool loop.", "on").lower() not in ("0", "off", "false", "no")
SEARCH_PROVIDER = text("PROPURE_SEARCH_PROVIDER", "litellm's name for a web search engine, such as `tavily`.").strip()
SEARXNG_API_BASE = text("SEARXNG_API_BASE", "A SearXNG server, with JSON output on, for web search.")
DOMAIN_API_KEY = text("DOMAIN_API_KEY", "Adds live listings from Domain's API to a search.").strip()
DOMAIN_API_URL = text("DOMAIN_API_URL", "Another address for that API, such as its sandbox.").strip()
MCP_SERVERS = group(
    {
        "MCP_<NAME>_URL": "The address of an outside server: `DOMAIN`, `REALESTATE` or `MARKET`.",
        "MCP_<NAME>_KEY": "Its key, if it has one.",
        "MCP_<NAME>_KEY_HEADER": "The header for the key. Unset: `Authorization`, as a bearer token.",
        "MCP_<NAME>_PROTOCOL": "`mcp`, `plain`, or `auto` if unset, which tries `mcp` first.",
        "MCP_<NAME>_READ_ONLY": "Names of tools, separated by commas, that you know only read.",
        "MCP_<NAME>_TIMEOUT": "Seconds for a whole call. Unset: 30.",
    }
)

# The two modes

_database_url = text("DATABASE_URL", "PostgreSQL's address. Unset: embedded mode.")
REDIS_URL = text("REDIS_URL", "Redis's address. Set it with `DATABASE_URL`, or set neither.")
_connections = whole_number("PROPURE_DATABASE_CONNECTIONS", "The most PostgreSQL connections in one process.", 12)
if bool(_database_url) != bool(REDIS_URL):
    raise ImproperlyConfigured("Set both DATABASE_URL and REDIS_URL, or neither for embedded mode.")
EMBEDDED = not REDIS_URL

DATABASES: dict[str, dict[str, Any]]
CHANNEL_LAYERS: dict[str, dict[str, Any]]
CACHES: dict[str, dict[str, Any]]
CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, Any]
if EMBEDDED:
    DATABASES = {
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": PROPURE_HOME / "propure.sqlite3",
            "CONN_MAX_AGE": None,  # opening a connection costs more than most requests do
            "OPTIONS": {
                # A deferred transaction fails at once when it meets another writer; an immediate one waits.
                "transaction_mode": "IMMEDIATE",
                "timeout": 20,
                "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL; PRAGMA secure_delete=ON",
            },
            "TEST": {"NAME": PROPURE_HOME / "test.sqlite3"},
        }
    }
    CHANNEL_LAYERS = {"default": {"BACKEND": "channels.layers.InMemoryChannelLayer", "CONFIG": {"capacity": 1000}}}
    CACHES = {"default": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"}}
    CELERY_BROKER_URL = "memory://localhost"
    CELERY_BROKER_TRANSPORT_OPTIONS = {"polling_interval": 0.01}
else:
    if not re.match(r"(postgres|postgresql|psql|pgsql)://", _database_url):
        raise ImproperlyConfigured("DATABASE_URL must begin with postgres://. Unset it and REDIS_URL to use SQLite.")
    DATABASES = {"default": env.db_url("DATABASE_URL")}
    DATABASES["default"]["CONN_HEALTH_CHECKS"] = True
    DATABASES["default"].setdefault("OPTIONS", {}).update(
        connect_timeout=5,
        pool={"min_size": 1, "max_size": _connections, "timeout": 10},
    )
    # The default Redis layer drops messages at token rates; the pub/sub one does not.
    CHANNEL_LAYERS = {
        "default": {"BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer", "CONFIG": {"hosts": [REDIS_URL]}}
    }
    CACHES = {
        "default": {
            "BACKEND": "django.core.cache.backends.redis.RedisCache",
            "LOCATION": REDIS_URL,
            "OPTIONS": {"socket_connect_timeout": 1, "socket_timeout": 1},
        }
    }
    CELERY_BROKER_URL = REDIS_URL
    CELERY_BROKER_TRANSPORT_OPTIONS = {"socket_connect_timeout": 2, "socket_timeout": 5}

# Django

INSTALLED_APPS = [
    "propure",
    "chat",
    "agents",
    "strategies",
    "properties",
    "unfold",
    "django.contrib.admin.apps.SimpleAdminConfig",  # the URLs load the admin's pages, so that commands need not
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "axes",
    "django_htmx",
    "drf_spectacular_sidecar",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "corsheaders.middleware.CorsMiddleware",
    "propure.handler.StaticFilesMiddleware",
    "propure.content_policy.PolicyMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",  # refuses a Host that is not ours
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
    "propure.resending.ResendingMiddleware",
    "strategies.clients.middleware.ClientMiddleware",
]
ROOT_URLCONF = "propure.urls"
ASGI_APPLICATION = "propure.asgi.application"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [BASE_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "strategies.clients.current.page_context",
            ]
        },
    }
]

LANGUAGE_CODE = "en-au"
TIME_ZONE = text("PROPURE_TIME_ZONE", "Where days and months begin. Unset: Sydney.").strip() or "Australia/Sydney"
try:
    ZoneInfo(TIME_ZONE)
except (LookupError, ValueError, OSError) as error:
    raise ImproperlyConfigured(f"PROPURE_TIME_ZONE must be like Australia/Perth, not {TIME_ZONE}.") from error
USE_TZ = True

# Static files are served from where they are installed, so there is no collecting step.
STATIC_URL = "/static/"
STATICFILES_DIRS = [("leaflet", str(files("xstatic.pkg.leaflet") / "data"))]
SERVESTATIC_USE_FINDERS = True

UNFOLD = admin_theme.UNFOLD

# Signing in

LOGIN_URL = LOGOUT_REDIRECT_URL = "/sign-in"
LOGIN_REDIRECT_URL = "/"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "django.contrib.auth.password_validation.UserAttributeSimilarityValidator"},
]
# By name and address together: behind a proxy everyone has one address, and must not be locked out together.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_DISABLE_ACCESS_LOG = True
AXES_LOCKOUT_TEMPLATE = "accounts/locked.html"
AXES_VERBOSE = False

# The API. Its apps are not installed: it needs none of their templates, and loading them slows every command.

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["propure.accounts.authentication.BearerAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_PARSER_CLASSES": ["properties.api.protocol.ObjectParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "properties.api.protocol.AlwaysJSON",
    "DEFAULT_PAGINATION_CLASS": "properties.api.protocol.Pages",
    "DEFAULT_THROTTLE_CLASSES": ["properties.api.protocol.RateLimit"],
    "DEFAULT_METADATA_CLASS": None,
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "properties.api.protocol.error_response",
    "COERCE_DECIMAL_TO_STRING": False,
}
# The AI SDK sends the whole conversation, tool results included, with each message.
DATA_UPLOAD_MAX_MEMORY_SIZE = LARGEST_BODY
DATA_UPLOAD_MAX_NUMBER_FILES = MOST_FILES
SPECTACULAR_SETTINGS = {
    "TITLE": "Propure",
    "DESCRIPTION": "Money is in Australian dollars, rates are per cent, and an unknown value is null.",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "SCHEMA_PATH_PREFIX": "/api(/v1)?",
    "COMPONENT_SPLIT_REQUEST": True,
    "POSTPROCESSING_HOOKS": ["propure.api_docs.add_errors"],
}
_origins = text("PROPURE_ALLOWED_ORIGINS", "Origins whose pages may call the API, separated by commas.")
CORS_ALLOWED_ORIGINS = [origin.rstrip("/") for origin in _origins.lower().replace(",", " ").split()]
for origin in CORS_ALLOWED_ORIGINS:
    if not re.fullmatch(r"\w[\w+.-]*://[^/*]+", origin):
        raise ImproperlyConfigured(f"PROPURE_ALLOWED_ORIGINS takes origins like https://example.com, not {origin}.")
CORS_URLS_REGEX = r"^/api/(v1/|chat)"
CORS_ALLOW_HEADERS = ["accept", "authorization", "content-type", "idempotency-key", "user-agent"]
CORS_EXPOSE_HEADERS = ["content-disposition", "retry-after", "x-vercel-ai-data-stream", "x-vercel-ai-ui-message-stream"]

# Headers

if PROPURE_URL:
    CSRF_TRUSTED_ORIGINS = [PROPURE_URL]
if urlsplit(PROPURE_URL).scheme == "https":
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_SSL_HOST = urlsplit(PROPURE_URL).netloc
    SECURE_REDIRECT_EXEMPT = [r"^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

# OpenStreetMap refuses tile requests that carry no referrer.
SECURE_REFERRER_POLICY = "strict-origin-when-cross-origin"
TILE_HOSTS = [f"{url.scheme}://{url.netloc.replace('{s}', '*')}" for url in [urlsplit(PROPURE_TILE_URL)] if url.netloc]
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "img-src": ["'self'", "data:", *TILE_HOSTS],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
        "object-src": ["'none'"],
    }
}

_log_level = text("PROPURE_LOG_LEVEL", "`DEBUG`, `INFO`, `WARNING` or `ERROR`. See [Logs](deployment.md#logs).")
LOGGING = logging_config(_log_level, deployed=bool(PROPURE_URL) or not EMBEDDED)
