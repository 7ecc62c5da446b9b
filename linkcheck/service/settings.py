"""Django's settings, from the environment. docs/service.md lists the variables."""

import os
from pathlib import Path
from urllib.parse import urlsplit

import dj_database_url

from linkcheck.core.errors import ScanError
from linkcheck.options import parse_one, parse_switch


def _number(name: str, default: int) -> int:
    text = os.environ.get(name) or str(default)
    if not text.isdecimal() or not int(text):
        raise ScanError(f"{name} must be a whole number from 1 up, not {text!r}.")
    return int(text)


def _switch(name: str) -> bool:
    try:
        return parse_switch(os.environ.get(name) or "false")
    except ValueError:
        raise ScanError(f"{name} must be true or false.") from None


DATA = Path(os.environ.get("LINKCHECK_DATA", "linkcheck-data"))
PUBLIC_URL = os.environ.get("LINKCHECK_URL", "http://127.0.0.1:8000").rstrip("/")
ALLOWED_NETWORKS = parse_one("allow_networks", os.environ.get("LINKCHECK_ALLOW_NETWORKS", ""))
RANKING = _switch("LINKCHECK_RANKING")
# Separate from ALLOWED_NETWORKS, as what the ranking reaches is published.
RANKING_NETWORKS = parse_one("allow_networks", os.environ.get("LINKCHECK_RANKING_NETWORKS", ""))
ALLOW_RENDER = _switch("LINKCHECK_ALLOW_RENDER")
LEASE_SECONDS = _number("LINKCHECK_LEASE_SECONDS", 60)
MOST_HOURS = _number("LINKCHECK_MOST_HOURS", 12)
REPORTS_KEPT = _number("LINKCHECK_REPORTS_KEPT", 30)

_public = urlsplit(PUBLIC_URL)
if _public.scheme not in ("http", "https") or not _public.hostname or _public.path:
    raise ScanError("LINKCHECK_URL must be a scheme and a host, such as https://links.example.com.")

SECRET_KEY = os.environ.get("LINKCHECK_SECRET_KEY", "")
SECRET_KEY_FALLBACKS = os.environ.get("LINKCHECK_OLD_SECRET_KEYS", "").split()
ALLOWED_HOSTS = [f"[{_public.hostname}]" if ":" in _public.hostname else _public.hostname]
ALLOWED_HOSTS += ["localhost", "127.0.0.1", "[::1]", *os.environ.get("LINKCHECK_OTHER_HOSTS", "").split()]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
BEHIND_HTTPS = _public.scheme == "https"
if BEHIND_HTTPS:
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_SSL_HOST = _public.netloc
    SECURE_REDIRECT_EXEMPT = [r"^node/"]  # the local node does not go through the proxy
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

if os.environ.get("DATABASE_URL"):
    try:
        DATABASES = {"default": dj_database_url.config(conn_max_age=600, conn_health_checks=True)}
    except ValueError:
        raise ScanError("DATABASE_URL must be like postgres://user:password@host/name.") from None
else:
    DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": str(DATA / "service.sqlite")}}
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    DATABASES["default"]["CONN_MAX_AGE"] = None
    DATABASES["default"]["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",  # writers queue up, which stands in for row locks
        "timeout": 60,
        "init_command": "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA mmap_size = 1000000000",
    }
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

INSTALLED_APPS = [
    "linkcheck.service",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "ninja",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "linkcheck.service.security.content_security_policy",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "linkcheck.service.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "linkcheck.service.ranking.views.is_on",
            ]
        },
    }
]
# It counts the public forms' uses by address. The default size would forget them too soon.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    }
}
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True  # so that there is no collectstatic to run
TIME_ZONE = "UTC"
USE_I18N = False

LOGIN_URL = "login"
LOGIN_REDIRECT_URL = LOGOUT_REDIRECT_URL = "dashboard"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = 0.25  # hours
AXES_LOCKOUT_PARAMETERS = ["ip_address", "username"]  # either one
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_LOCKOUT_TEMPLATE = "registration/locked.html"

EMAIL_HOST = os.environ.get("EMAIL_HOST", "")
EMAIL_PORT = _number("EMAIL_PORT", 587)
EMAIL_HOST_USER = os.environ.get("EMAIL_HOST_USER", "")
EMAIL_HOST_PASSWORD = os.environ.get("EMAIL_HOST_PASSWORD", "")
EMAIL_USE_SSL = EMAIL_PORT == 465
EMAIL_USE_TLS = not EMAIL_USE_SSL and (EMAIL_PORT == 587 or bool(EMAIL_HOST_PASSWORD))
EMAIL_TIMEOUT = 20
DEFAULT_FROM_EMAIL = os.environ.get("EMAIL_FROM") or f"linkcheck@{_public.hostname}"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
    },
}
