"""Whether a scan is complete and, if not, why and how to go on."""

from linkcheck.core import urls
from linkcheck.core.facts import NO_CONNECTION, Fault, Skip
from linkcheck.core.scope import Scope
from linkcheck.formats.view import counted
from linkcheck.options import Options
from linkcheck.store.store import Store

OFFLINE_HOSTS = 5
_MANY_403 = 3
_LIMITS = (Skip.MAX_PAGES, Skip.MAX_REQUESTS, Skip.MAX_LINKS, Skip.MAX_DEPTH, Skip.MAX_VARIANTS)
_NOT_LIMITS = {
    "interrupted": "it was interrupted. Go on with resume=true",
    "offline": "this machine's network, or the site, was down. Once they are up, go on with resume=true",
    "blocked": "the site blocked or throttled it. Have it let linkcheck in, or lower rate, "
    "and go on with resume=true",
}
_WEIGHTIEST_FIRST = (*_NOT_LIMITS, "deadline", *_LIMITS)


def is_offline(store: Store, scope: Scope) -> bool:
    """Several other hosts were tried, and none could be reached."""
    failed = {
        urls.parts_of(url).host for url in store.addresses.failed_with(NO_CONNECTION) if not scope.is_own(url)
    }
    if len(failed) < OFFLINE_HOSTS:
        return False
    not_reached = NO_CONNECTION | {Fault.INVALID_URL, Fault.PRIVATE_ADDRESS}
    return all(map(scope.is_own, store.addresses.answered_but_for(not_reached)))


def is_blocked(store: Store) -> bool:
    walled, forbidden = store.addresses.pages_refused()
    # A few 403s are a part of the site that is closed. Mostly 403s is a firewall.
    return bool(walled) or forbidden >= max(_MANY_403, store.documents.page_count())


def causes(store: Store, stopped_by: str | None, offline: bool) -> list[str]:
    """All that cut the scan short."""
    found = {stopped_by, *store.addresses.skip_counts()}
    if offline:
        found.add("offline")
    if is_blocked(store):
        found.add("blocked")
    return [str(cause) for cause in _WEIGHTIEST_FIRST if cause in found]


def notes(store: Store, cut_short_by: list[str], options: Options) -> list[str]:
    found = [_why_incomplete(cut_short_by, options)] if cut_short_by else []
    if left_out := store.addresses.skip_counts()[Skip.NOT_INCLUDED]:
        found.append(f"The option include left {counted(left_out, 'page')} tested but not read.")
    return found


def _why_incomplete(cut_short_by: list[str], options: Options) -> str:
    if cut_short_by[0] in _NOT_LIMITS:
        return f"The scan is incomplete: {_NOT_LIMITS[cut_short_by[0]]}."
    limits = " and ".join(f"{name}={getattr(options, name):.12g}" for name in cut_short_by)
    way_on = "a higher limit" if options.profile == "full" else "profile=full, or a higher limit"
    return f"The scan is incomplete: it was cut short by {limits}. Go on with resume=true and {way_on}."
