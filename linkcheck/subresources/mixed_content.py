"""Judges the http subresources of https pages."""

from linkcheck.core import urls
from linkcheck.core.chains import Chain
from linkcheck.core.facts import Need
from linkcheck.core.staging import Staging
from linkcheck.verdicts import table as verdicts
from linkcheck.verdicts.table import Verdict

_SAME_IN_BOTH_FORMS = Need.PAGE | Need.STYLESHEET | Need.RESOURCE | Need.EXACT_TYPE | Need.HOW_LOADED


def https_form(url: str, staging: Staging | None) -> str:
    secure = urls.normalise(f"https{url.removeprefix('http')}") or url
    return staging.on_copy(secure) if staging else secure


def needs_of_https_form(needs: int) -> int:
    loaded = Need.LOADED if needs & Need.RESOURCE else 0
    return needs & _SAME_IN_BOTH_FORMS | Need.UNLINKED | loaded


def verdict_on_upgraded(over_https: Verdict | None) -> Verdict | None:
    """For an address that browsers request over https instead."""
    if over_https is None or over_https.reason == "redirect":
        return None
    if not over_https.broken or over_https.reason in ("dns", "server_error"):
        return over_https
    return verdicts.FAILS_OVER_HTTPS.about(cause=over_https.message.replace("Page not", "Not"))


def is_sent_on_to_http(chain: Chain, needs: int) -> bool:
    """Whether a script, stylesheet or frame is redirected from https to http, which browsers block."""
    if not needs & (Need.SCRIPT | Need.STYLESHEET | Need.EMBEDDED) or not chain.url.startswith("https:"):
        return False
    return any(
        url.startswith("http:") and not urls.is_this_machine(urls.parts_of(url).host) for url in chain.urls
    )
