"""Marks each subresource of a document with what browsers do about it there."""

from typing import NamedTuple

from linkcheck.core import urls
from linkcheck.core.content import Kind
from linkcheck.core.facts import Need
from linkcheck.core.staging import Staging
from linkcheck.extract.document import Document, Invalid, Source

_OLD_POLICY_NAMES = {"never": "no-referrer", "none": "no-referrer"}


class Policies(NamedTuple):
    is_in_quirks_mode: bool = False
    referrer: str = ""
    upgrades_requests: bool = False

    @classmethod
    def of_page(cls, document: Document, referrer_header: str, security_headers: list[str]) -> "Policies":
        referrer = document.referrer_policy or referrer_header.rpartition(",")[2].strip().lower()
        upgrades = (
            "upgrade-insecure-requests" in ";".join([*security_headers, document.security_policy]).lower()
        )
        return cls(document.is_in_quirks_mode, _OLD_POLICY_NAMES.get(referrer, referrer), upgrades)


def mark(document: Document, policies: Policies, staging: Staging | None) -> None:
    published = staging.as_published(document.url) if staging else document.url
    for source in [each for each in document.links if each.is_subresource]:
        # Chromium asks for the fonts of a style element under the default policy, whatever the page's is.
        has_its_own = source.referrer_policy or (source.element, source.kind) == ("style", Kind.FONT)
        if policies.referrer in ("no-referrer", "same-origin") and not has_its_own:
            source = _remark(document, source, source._replace(referrer_policy=policies.referrer))
        if source.kind is Kind.STYLESHEET:
            source = _remark(document, source, source._replace(exact_type=True), policies.is_in_quirks_mode)
        may_be_mixed = published.startswith("https:") and not source.is_fallback
        if may_be_mixed and source in document.links and any(map(is_insecure, document.addresses(source))):
            _mark_mixed(document, source, policies.upgrades_requests)


def _remark(document: Document, source: Source, marked: Source, spares_own: bool = False) -> Source:
    """`spares_own` is for quirks mode, where a stylesheet of the page's origin may have any type."""
    origin = f"{urls.origin_of(document.url)}/"
    document.move(source, marked, lambda url: not (spares_own and url and url.startswith(origin)))
    return marked


def _mark_mixed(document: Document, source: Source, upgrades_requests: bool) -> None:
    # Browsers try https for a plain image, sound or video, unless its host is an IP address.
    is_passive = source.kind in (Kind.IMAGE, Kind.MEDIA) and source.element not in ("track", "use")
    if upgrades_requests or (is_passive and not (source.is_in_an_image_set or source.is_icon)):
        upgraded = source._replace(mixed=Need.UPGRADED)
        document.move(
            source, upgraded, lambda url: is_insecure(url) and (upgrades_requests or not _has_an_ip(url))
        )
    if source in document.links:
        document.move(source, source._replace(mixed=Need.BLOCKED), is_insecure)


def is_insecure(url: str | None) -> bool:
    if not url or not url.startswith("http:") or isinstance(url, Invalid):
        return False
    return not urls.is_this_machine(urls.parts_of(url).host)


def _has_an_ip(url: str | None) -> bool:
    return bool(url and urls.as_ip(urls.parts_of(url).host))
