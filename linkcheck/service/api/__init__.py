"""The JSON API. Its OpenAPI page is at /api/docs."""

from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from ninja import NinjaAPI
from ninja.errors import ValidationError
from ninja.security import HttpBearer

from linkcheck import __version__
from linkcheck.service.api import projects, scans
from linkcheck.service.api.schemas import FieldError
from linkcheck.service.lifecycle import NotAllowedError, OverLimitError
from linkcheck.service.models import ApiToken
from linkcheck.service.security import digest


class Token(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> ApiToken | None:
        found = (
            ApiToken.objects.filter(digest=digest(token), user__is_active=True).select_related("user").first()
        )
        if found:
            request.user = found.user
        return found


_api = NinjaAPI(
    title="linkcheck",
    version=__version__,
    description="Make a token on your account page, and send it as `Authorization: Bearer TOKEN`.",
    auth=Token(),
    urls_namespace="api",
)
_api.add_router("", projects.router, tags=["projects"])
_api.add_router("", scans.router, tags=["scans"])


@_api.exception_handler(NotAllowedError)
def _not_allowed(request: HttpRequest, error: NotAllowedError) -> HttpResponse:
    status = 429 if isinstance(error, OverLimitError) else 409
    return _api.create_response(request, {"detail": str(error)}, status=status)


@_api.exception_handler(FieldError)
def _bad_fields(request: HttpRequest, error: FieldError) -> HttpResponse:
    return _api.create_response(
        request, {"detail": "Some fields are not valid.", "fields": error.fields}, status=422
    )


@_api.exception_handler(ValidationError)
def _bad_types(request: HttpRequest, error: ValidationError) -> HttpResponse:
    """Reports type errors like other field errors, without echoing the input, which may hold a secret."""
    fields = {".".join(map(str, each["loc"][2:] or each["loc"][-1:])): [each["msg"]] for each in error.errors}
    return _bad_fields(request, FieldError(fields))


def routes() -> tuple[list[Any], str, str]:
    patterns, app, namespace = _api.urls
    for view in filter(None, (pattern.callback for pattern in patterns)):
        login_not_required(view)  # a token takes the place of a session
    return patterns, app, namespace
