"""Whether a scan is complete and, if not, why and how to resume it."""

from collections.abc import Iterator

from linkcheck.core import content, urls
from linkcheck.core.advice import (
    RESUME,
    Message,
    Use,
)
from linkcheck.core.chains import follow
from linkcheck.core.facts import NO_CONNECTION, TRANSIENT, Address, Fault, Need, Result, Skip
from linkcheck.core.scope import Scope
from linkcheck.formats.view import counted
from linkcheck.options import Options
from linkcheck.patterns import summary
from linkcheck.signin.login_pages import is_sign_in
from linkcheck.soft404.detector import Soft404Detector
from linkcheck.store.store import Store
from linkcheck.verdicts import table as verdicts
from linkcheck.verdicts.table import Listing

OFFLINE_HOSTS = 5
_MANY = 3
_LIMITS = (Skip.MAX_PAGES, Skip.MAX_REQUESTS, Skip.MAX_LINKS, Skip.MAX_DEPTH, Skip.MAX_VARIANTS)
_NOT_LIMITS = {
    "interrupted": Message("it was interrupted. Go on with ", RESUME),
    "offline": Message(
        "this machine's network, or the site, was down. Once they are up, go on with ", RESUME
    ),
    "blocked": Message(
        "the site blocked or throttled it. Have it let linkcheck in, or lower ",
        Use("rate"),
        ", and go on with ",
        RESUME,
    ),
}
_CAUSES_BY_PRIORITY = (
    "interrupted",
    "offline",
    "blocked",
    "deadline",
    *_LIMITS,
    Skip.MAX_TRAP_PAGES,
    "unread",
)
_MAKE_UNREADABLE = frozenset(
    {
        Fault.CUT_OFF,
        Fault.TOO_LARGE,
        Fault.ENDLESS,
        Fault.UNDECODABLE,
        Fault.UNEXPECTED,
        Fault.OUR_NETWORK,
        Fault.PROXY_REFUSED,
        Fault.TLS_UNVERIFIED,
    }
)


def is_offline(store: Store, scope: Scope) -> bool:
    """Whether this machine seems offline: several other hosts were tried, and none could be reached."""
    failed = {
        urls.parts_of(url).host for url in store.addresses.failed_with(NO_CONNECTION) if not scope.is_own(url)
    }
    if len(failed) < OFFLINE_HOSTS:
        return False
    not_reached = NO_CONNECTION | {Fault.INVALID_URL, Fault.PRIVATE_ADDRESS}
    return all(map(scope.is_own, store.addresses.answered_without(not_reached)))


def refused(store: Store, scope: Scope) -> Iterator[tuple[Address, Result]]:
    """The site's addresses that were blocked or throttled."""
    return ((address, result) for address, result in store.addresses.refused() if scope.is_own(result.url))


def is_blocked(store: Store, scope: Scope) -> bool:
    forbidden = 0
    for address, result in refused(store, scope):
        is_declared_sitemap = address.needs & Need.SITEMAP and address.needs & Need.LINKED
        holds_links = bool(address.needs & (Need.PAGE | Need.STYLESHEET) or is_declared_sitemap)
        if result.fault is Fault.HOST_CLOSED or (holds_links and result.is_blocked):
            return True
        forbidden += holds_links and result.status != 503
    # A few 403s mean a restricted section. Mostly 403s mean a firewall.
    return forbidden >= max(_MANY, store.documents.page_count())


def unread(store: Store, scope: Scope) -> dict[str, Result]:
    """The site's pages, stylesheets and sitemaps whose links could not be read because of a fault.

    A page that answers with an error is a broken link, and has no links to read.
    """
    found = {}
    probe_result = follow(f"{scope.root}{store.scan.probe_name}", store.addresses.result_of).result
    for address, result in store.addresses.failed_documents():
        if scope.excludes(address.url):
            continue
        is_unread = result.fault in _MAKE_UNREADABLE
        if address.needs & Need.SITEMAP:
            # /sitemap.xml is a guess, and some sites answer every missing address with an error.
            is_missing = probe_result and (probe_result.status, probe_result.fault) == (
                result.status,
                result.fault,
            )
            is_failing = result.suggests_overload or result.is_blocked or result.fault in TRANSIENT
            is_unread |= is_failing and bool(address.needs & Need.LINKED or not is_missing)
        else:
            for_links = Need.PAGE | Need.STYLESHEET | Need.PDF
            is_unread &= bool(scope.reading(result.url, address.needs) & for_links)
            is_unread &= bool(result.read_for or not content.names_a_file(result.url))
        if is_unread:
            found[address.url] = result
    return found


def signed_out_of(store: Store, scope: Scope) -> list[str]:
    """The site's addresses that asked for a sign-in, if they are enough to suggest that the session ended."""
    rows = store.findings.rows(Listing.CHECK_BY_HAND) if scope.signed_in else ()
    asking = [row.url for row in rows if row.internal and row.reason == "login" and not is_sign_in(row.url)]
    return asking if len(asking) >= _MANY else []


def causes(store: Store, scope: Scope, stopped_by: str | None, offline: bool) -> list[str]:
    """Every reason why the scan is incomplete, most important first."""
    found = {stopped_by, *store.addresses.skip_counts()}
    if offline:
        found.add("offline")
    if is_blocked(store, scope) or signed_out_of(store, scope):
        found.add("blocked")
    if unread(store, scope) or store.scan.progress.unread_robots:
        found.add("unread")
    return [str(cause) for cause in _CAUSES_BY_PRIORITY if cause in found] or _unexplained(store)


def _unexplained(store: Store) -> list[str]:
    """The fallback cause: a scan with unreached addresses is incomplete, whatever the reason."""
    return ["interrupted"] if store.findings.not_checked_counts()["limit"] else []


def notes(store: Store, scope: Scope, cut_short_by: list[str], options: Options) -> list[Message]:
    others = [cause for cause in cut_short_by if cause not in ("unread", Skip.MAX_TRAP_PAGES)]
    found = [_why_incomplete(others, options)] if others else []
    found += summary.trap_notes(store)
    if "unread" in cut_short_by:
        found.append(_what_is_unread(store, scope))
    if left_out := store.addresses.skip_counts()[Skip.NOT_INCLUDED]:
        found.append(Message(f"The option include left {counted(left_out, 'page')} tested but not read."))
    if asking := signed_out_of(store, scope):
        signed_out = (
            f"{len(asking):,} of the site's addresses asked for a sign-in: the session may have ended."
        )
        found.append(Message(signed_out))
    start = store.documents.text_of(scope.start_page or "")
    if start and start.sign_in_form:
        found.append(Message("The start page is a sign-in form, so nothing behind it was checked."))
    return found + list(map(Message, _unanswered(store, scope)))


def _unanswered(store: Store, scope: Scope) -> Iterator[str]:
    """Notes on a failed sitemap guess or probe. These have no row, but leave something unchecked."""
    sitemap = follow(f"{scope.root}sitemap.xml", store.addresses.result_of).result
    verdict = sitemap and verdicts.of_result(sitemap)
    if sitemap and verdict and sitemap.is_blocked and sitemap.url not in unread(store, scope):
        yield f"The pages in /sitemap.xml, if there is one, were not checked ({verdict.message})."
    if probe_failure := Soft404Detector(store, scope).probe_failure(scope.root or store.scan.start):
        yield f"Soft 404s could not be looked for, as the probe failed ({probe_failure})."


def _what_is_unread(store: Store, scope: Scope) -> Message:
    causes = {
        url: verdict.message
        for url, each in unread(store, scope).items()
        if (verdict := verdicts.of_result(each))
    }
    causes |= store.scan.progress.unread_robots
    url = min(causes)
    cause = causes[url][0].lower() + causes[url][1:]
    others = f" and {counted(len(causes) - 1, 'more document')}" if len(causes) > 1 else ""
    return Message(
        f"The scan is incomplete: it could not read {url} ({cause}){others}. When it is fixed, go on with ",
        RESUME,
        ", or else leave it out with ",
        Use("exclude"),
        ".",
    )


def _why_incomplete(cut_short_by: list[str], options: Options) -> Message:
    if cut_short_by[0] in _NOT_LIMITS:
        return Message("The scan is incomplete: ", _NOT_LIMITS[cut_short_by[0]], ".")
    first, *others = (Use(name, getattr(options, name)) for name in cut_short_by)
    limits = Message(first, *(Message(" and ", limit) for limit in others))
    profile = Message() if options.profile == "full" else Message(Use("profile", "full"), ", or ")
    return Message(
        "The scan is incomplete: it was cut short by ",
        limits,
        ". Go on with ",
        RESUME,
        " and ",
        profile,
        "a higher limit.",
    )
