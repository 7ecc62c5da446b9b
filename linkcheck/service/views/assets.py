"""Styles and scripts: the report file's, followed by the service's own."""

from functools import cache
from importlib.resources import files

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.cache import cache_control
from django.views.decorators.http import conditional_page

from linkcheck.formats import as_html

_ASSETS = {
    "site.css": ("text/css", (*as_html.STYLES, "ranking.css")),
    "site.js": ("text/javascript", ()),
    "report.js": ("text/javascript", as_html.DRAWING_SCRIPTS),
    "icon.svg": ("image/svg+xml", ()),
}


@login_not_required
@cache_control(no_cache=True)
@conditional_page
def serve(request: HttpRequest, name: str) -> HttpResponse:
    if name not in _ASSETS:
        raise Http404
    return HttpResponse(_text_of(name), f"{_ASSETS[name][0]}; charset=utf-8")


@cache
def _text_of(name: str) -> str:
    own = (files("linkcheck.service") / "assets" / name).read_text("utf-8")
    return f"{as_html.inline(_ASSETS[name][1]).text}\n{own}".lstrip()
