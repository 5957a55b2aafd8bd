"""Settings, from the environment or a `.env` file. Only this file and start-up know which mode is on."""

from importlib.resources import files
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import django_stubs_ext
import environ
from django.core.exceptions import ImproperlyConfigured

from propure.home import open_home, stored_secret

django_stubs_ext.monkeypatch()

BASE_DIR = Path(__file__).resolve().parent.parent
env = environ.Env()
if (ENV_FILE := Path(env.str("PROPURE_ENV_FILE", ".env"))).is_file():
    env.read_env(ENV_FILE)

PROPURE_HOME: Path = open_home()
PROPURE_URL: str = env.str("PROPURE_URL", "").rstrip("/")
PROPURE_TILE_URL: str = env.str("PROPURE_TILE_URL", "https://tile.openstreetmap.org/{z}/{x}/{y}.png")
SECRET_KEY: str = env.str("PROPURE_SECRET_KEY", "") or stored_secret(PROPURE_HOME)
DEBUG: bool = env.bool("PROPURE_DEBUG", False)
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]", *filter(None, [urlsplit(PROPURE_URL).hostname])]

# The two modes

REDIS_URL: str = env.str("REDIS_URL", "")
if bool(env.str("DATABASE_URL", "")) != bool(REDIS_URL):
    raise ImproperlyConfigured("Set both DATABASE_URL and REDIS_URL, or neither for embedded mode.")
EMBEDDED = not REDIS_URL

DATABASES: dict[str, dict[str, Any]]
CHANNEL_LAYERS: dict[str, dict[str, Any]]
CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, Any]
if EMBEDDED:
    DATABASES = {
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": PROPURE_HOME / "propure.sqlite3",
            "OPTIONS": {
                # A deferred transaction fails at once when it meets another writer; an immediate one waits.
                "transaction_mode": "IMMEDIATE",
                "timeout": 20,
                "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL",
            },
            "TEST": {"NAME": PROPURE_HOME / "test.sqlite3"},
        }
    }
    CHANNEL_LAYERS = {"default": {"BACKEND": "channels.layers.InMemoryChannelLayer", "CONFIG": {"capacity": 1000}}}
    CELERY_BROKER_URL = "memory://"
    CELERY_BROKER_TRANSPORT_OPTIONS = {"polling_interval": 0.01}
else:
    DATABASES = {"default": env.db_url("DATABASE_URL")}
    DATABASES["default"]["CONN_HEALTH_CHECKS"] = True
    DATABASES["default"].setdefault("OPTIONS", {}).update(
        connect_timeout=5, pool={"min_size": 1, "max_size": env.int("PROPURE_DATABASE_CONNECTIONS", 12), "timeout": 10}
    )
    # The default Redis layer drops messages at token rates; the pub/sub one does not.
    CHANNEL_LAYERS = {
        "default": {"BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer", "CONFIG": {"hosts": [REDIS_URL]}}
    }
    CELERY_BROKER_URL = REDIS_URL
    CELERY_BROKER_TRANSPORT_OPTIONS = {"socket_connect_timeout": 2}

# Django

INSTALLED_APPS = [
    "propure",
    "chat",
    "agents",
    "strategies",
    "properties",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django_htmx",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "servestatic.middleware.ServeStaticMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
ROOT_URLCONF = "propure.urls"
ASGI_APPLICATION = "propure.asgi.application"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
LOGIN_URL = "/sign-in"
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
TIME_ZONE: str = env.str("PROPURE_TIME_ZONE", "Australia/Sydney")
USE_TZ = True

# Static files are served from where they are installed, so there is no collecting step.
STATIC_URL = "/static/"
STATICFILES_DIRS = [("leaflet", str(files("xstatic.pkg.leaflet") / "data"))]
SERVESTATIC_USE_FINDERS = True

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

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "{asctime} {levelname} {name} {message}", "style": "{"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": env.str("PROPURE_LOG_LEVEL", "WARNING").upper()},
}
