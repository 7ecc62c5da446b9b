"""Judges the http subresources of https pages."""

from linkcheck.core import urls
from linkcheck.core.chains import Chain
from linkcheck.core.facts import Need
from linkcheck.core.staging import Staging
from linkcheck.subresources.policies import is_insecure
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


def first_http_hop(chain: Chain, needs: int) -> str | None:
    """Where an https subresource is redirected to http, if it is."""
    if not (chain.hops and needs & (Need.RESOURCE | Need.EMBEDDED) and chain.url.startswith("https:")):
        return None
    return next(filter(is_insecure, chain.urls), None)
