"""The verdict table: maps each outcome to a list, a reason code, a message and advice."""

from dataclasses import dataclass, replace
from enum import StrEnum
from functools import partial
from http import HTTPStatus

from linkcheck.core.advice import (
    Message,
    Use,
)
from linkcheck.core.chains import MANY_HOPS, MAX_HOPS, Chain
from linkcheck.core.facts import Fault, Need, Result


class Listing(StrEnum):
    BROKEN_LINKS = "broken_links"
    BROKEN_IMAGES = "broken_images"
    INTERNAL_REDIRECTS = "internal_redirects"
    CHECK_BY_HAND = "check_by_hand"
    EXTERNAL_REDIRECTS = "external_redirects"  # no fault, and so not one of the four lists


BROKEN_LISTS = (Listing.BROKEN_LINKS, Listing.BROKEN_IMAGES)
FOUR_LISTS = tuple(listing for listing in Listing if listing is not Listing.EXTERNAL_REDIRECTS)


@dataclass(frozen=True, slots=True)
class Verdict:
    listing: Listing  # a broken address starts out as a link; how pages use it can make it an image
    certainty: str
    reason: str
    message: str
    advice: str | Message
    only_for: int = 0  # if the address serves other links well, the need of those that it fails

    @property
    def broken(self) -> bool:
        return self.listing is Listing.BROKEN_LINKS

    def about(self, **details: object) -> "Verdict":
        advice = self.advice.format(**details) if isinstance(self.advice, str) else self.advice
        return replace(self, message=self.message.format(**details), advice=advice)


confirmed = partial(Verdict, Listing.BROKEN_LINKS, "confirmed")
probable = partial(Verdict, Listing.BROKEN_LINKS, "probable")
temporary = partial(Verdict, Listing.BROKEN_LINKS, "temporary")
by_hand = partial(Verdict, Listing.CHECK_BY_HAND, "unknown")

REPLACE = "Correct the address, or remove the link."
OPEN = "Open it in a browser to see whether it works."
_WAIT = "Try it again later, and replace the link if it stays down."
_CERTIFICATE = "Browsers warn visitors away. Have the certificate replaced, or link elsewhere."
_FIX_REDIRECT = "Repair the redirect, or link straight to the right address."
_USE_HTTPS = "Load it over https, from another host if need be."
_UNREAD = "The links in it were not checked. Open it in a browser, and check them there."

_FAULTS = {
    Fault.INVALID_URL: confirmed("invalid_url", "This is not a valid address", REPLACE),
    Fault.OUTSIDE_FOLDER: by_hand(
        "unreadable",
        "A symbolic link that leads out of the folder, so it was not opened",
        "It works only if your upload follows such links. To be safe, put the file itself into the folder.",
    ),
    Fault.PRIVATE_ADDRESS: by_hand(
        "private_address",
        "Leads to a private network address ({detail}), so it was not requested",
        Message(
            "Visitors outside that network cannot open it. To check it, add the network to ",
            Use("allow_networks"),
            ".",
        ),
    ),
    Fault.NO_SUCH_DOMAIN: confirmed("dns", "No such domain", REPLACE),
    Fault.RESOLVER_FAILED: temporary("dns", "The DNS look-up of the domain failed", _WAIT),
    Fault.REFUSED: temporary("connection", "The server refused the connection", _WAIT),
    Fault.UNREACHABLE: temporary("connection", "The server cannot be reached", _WAIT),
    Fault.SILENT: temporary("timeout", "The server did not accept a connection in time", _WAIT),
    Fault.TIMEOUT: temporary("timeout", "The server did not answer in time", _WAIT),
    Fault.RESET: temporary("connection", "The server dropped the connection without an answer", _WAIT),
    Fault.NOT_HTTP: temporary("connection", "The server's answer is not HTTP", _WAIT),
    Fault.OUR_NETWORK: by_hand("connection", "This machine could not send the request ({detail})", OPEN),
    Fault.PROXY_REFUSED: by_hand("blocked", "The proxy did not let the request through ({detail})", OPEN),
    Fault.TLS_EXPIRED: confirmed("tls", "The certificate has expired, or is not valid yet", _CERTIFICATE),
    Fault.TLS_SELF_SIGNED: confirmed("tls", "The certificate is self-signed", _CERTIFICATE),
    Fault.TLS_WRONG_HOST: confirmed("tls", "The certificate is for another host", _CERTIFICATE),
    Fault.TLS_UNVERIFIED: by_hand(
        "tls",
        "The certificate could not be verified ({detail})",
        "A browser may accept it all the same. " + OPEN,
    ),
    Fault.TLS_HANDSHAKE: probable(
        "tls",
        "The server could not set up a secure connection ({detail})",
        "See whether the address should start with http://, or link elsewhere.",
    ),
    Fault.NO_LOCATION: confirmed(
        "bad_redirect", "Redirects without saying where to ({status})", _FIX_REDIRECT
    ),
    Fault.OTHER_SCHEME: by_hand(
        "bad_redirect", "Redirects to a {detail} address, which was not followed", OPEN
    ),
    Fault.LOOP: confirmed("redirect_loop", "Redirects in a loop", _FIX_REDIRECT),
    Fault.TOO_MANY_HOPS: probable("redirect_loop", f"Redirects more than {MAX_HOPS} times", _FIX_REDIRECT),
    Fault.CUT_OFF: by_hand("unreadable", "The download was cut off each time", _UNREAD),
    Fault.TOO_LARGE: by_hand("unreadable", "Too large to read ({detail})", _UNREAD),
    Fault.ENDLESS: by_hand("unreadable", "The download did not end within {detail}", _UNREAD),
    Fault.UNDECODABLE: by_hand("unreadable", "Could not be read ({detail})", _UNREAD),
    Fault.UNEXPECTED: by_hand("connection", "The scan could not complete the request ({detail})", OPEN),
    Fault.BOT_WALL: by_hand("blocked", "A bot wall stopped the scan ({detail})", OPEN),
    Fault.MIXED_CONTENT: confirmed(
        "mixed_content", "Browsers block it, as it is loaded over http on an https page", _USE_HTTPS
    ),
    Fault.HOTLINKING: confirmed(
        "hotlinking",
        "Its host refuses to serve it to this site's pages (403)",
        "Use a copy that you may host, or remove it.",
        only_for=Need.REFERER,
    ),
    Fault.UNWRITTEN: probable(
        "unwritten",
        "The wiki marks it as a page that has not been written",
        "Write the page, or remove the link.",
    ),
    Fault.SIGN_IN_REQUIRED: by_hand(
        "login", "Asks for a sign-in", "Sign in with a browser to see whether it works."
    ),
    Fault.HOST_CLOSED: by_hand(
        "rate_limited", "Not requested, because the host limits the scan's rate", OPEN
    ),
}

_BLOCKED = by_hand("blocked", "The server denied access ({status})", OPEN)
_STATUSES = {
    401: by_hand("login", "Needs a sign-in (401)", "Sign in with a browser to see whether it works."),
    403: _BLOCKED,
    404: confirmed("not_found", "Page not found (404)", REPLACE),
    405: _BLOCKED,
    408: temporary("timeout", "The server timed out (408)", _WAIT),
    410: confirmed("not_found", "Page permanently removed (410)", REPLACE),
    418: _BLOCKED,
    429: by_hand("rate_limited", "The server limits the scan's rate (429)", OPEN),
    430: _BLOCKED,  # Shopify's
    **dict.fromkeys((400, 402, 406, 412, 421, 426), _BLOCKED),  # how Facebook, X and others turn scripts away
    451: _BLOCKED,
}
_HTTP_ERROR = probable(
    "http_error", "The server rejected the request ({status})", f"{OPEN} If not, replace it."
)
_SERVER_ERROR = temporary("server_error", "The server has an error ({status})", _WAIT)

SIGN_IN = by_hand(
    "login", "Leads to a sign-in or consent page", "Sign in with a browser to see whether it works."
)
NOT_FOUND_ANONYMOUSLY = by_hand(
    "not_found",
    "Not found when requested without the sign-in",
    "It is dead for visitors. Sign in with a browser to see whether it is for members too.",
)
REDIRECTS_LIKE_PROBE = probable("soft_404", "Leads to {final_url}, as a nonexistent URL does", REPLACE)
LANDS_AS_NAMED = probable("soft_404", "Leads to {final_url}, which your rules name as a soft 404", REPLACE)
SAME_TEXT_AS_PROBE = probable("soft_404", "Shows the same page as a nonexistent URL does", REPLACE)
SHOWS_HOME_PAGE = probable("soft_404", "Shows the home page, as a nonexistent URL does", REPLACE)
LANDS_AT_HOME = by_hand(
    "soft_404", "Leads to its site's home page", "The page is probably gone. Look for it on that site."
)
APP_SHELL = by_hand(
    "soft_404",
    "Gets the same app shell as a nonexistent URL, so only JavaScript knows whether it exists",
    Message("Scan with ", Use("render", True), ", or open it in a browser."),
)
HALF_RENDERED = by_hand(
    "soft_404", "Looks like a soft 404, but was rendered without all the data that it asks for", OPEN
)
PARKED = probable("parked", "The domain is parked or for sale", "Link elsewhere, or remove the link.")
IS_A_WEB_PAGE = probable("wrong_type", "Answers with a web page in place of {what}", REPLACE)
EMPTY_IMAGE = confirmed("wrong_type", "The image is empty", "Upload it again, or remove it.")
NOT_AN_IMAGE = probable(
    "wrong_type",
    "Answers with something that browsers do not show as an image ({media_type})",
    "Correct the address. If it is an SVG, have it served as image/svg+xml.",
)
REFUSED_TYPE = confirmed(
    "wrong_type",
    "Browsers refuse it for its type ({media_type})",
    "Have it served with the right Content-Type.",
)
MIXED_CONTENT = _FAULTS[Fault.MIXED_CONTENT]
FAILS_OVER_HTTPS = probable(
    "mixed_content", "Browsers load it over https, where it fails. {cause}", _USE_HTTPS
)
SENT_ON_TO_HTTP = probable("mixed_content", "Browsers block it, as it redirects to http", _USE_HTTPS)
VIDEO_REMOVED = probable("not_found", "The video is no longer on {host}", REPLACE)
VIDEO_NOT_EMBEDDABLE = by_hand("blocked", "The video's owner seems to forbid embedding it", OPEN)
VIDEO_UNCLEAR = by_hand("blocked", "{host} did not say whether the video exists. It may be private", OPEN)
LONG_CHAIN = by_hand(
    "redirect_loop",
    "Works, but only after {hops} redirects",
    "Link to a later address, if there is a lasting one.",
)
UNWRITTEN = _FAULTS[Fault.UNWRITTEN]
GENERATED_ADVICE = (
    "The site's software makes this link, so look at its settings, or at what the link is about."
)
MISSING_FRAGMENT = probable(
    "missing_fragment", "The page has no such anchor", "Correct the part after #, or leave it out."
)

_MOVED = ("Redirects permanently to {final_url}", "Link straight to the new address.")
_OWN_MOVED = Verdict(Listing.INTERNAL_REDIRECTS, "confirmed", "redirect", *_MOVED)
_OTHER_MOVED = Verdict(Listing.EXTERNAL_REDIRECTS, "confirmed", "redirect", *_MOVED)
_OWN_DETOUR = replace(
    _OWN_MOVED,
    message="Redirects temporarily to {final_url}",
    advice="If the redirect is there to stay, link straight to the new address.",
)


def of_result(result: Result) -> Verdict | None:
    """The verdict on the last result of a chain, or None if it works."""
    status = result.status or 0
    if result.fault:
        verdict = _FAULTS[result.fault]
    elif result.works:
        return None
    elif status in _STATUSES:
        verdict = _STATUSES[status]
    elif 400 <= status < 500:
        verdict = _HTTP_ERROR
    elif 500 <= status < 600:
        verdict = _SERVER_ERROR
    else:
        verdict = _BLOCKED  # non-standard statuses, such as LinkedIn's 999, are meant for bots
    return verdict.about(status=_named(status), detail=result.detail)


def of_redirect(chain: Chain, own: bool) -> Verdict | None:
    """The verdict, if any, on a redirect chain that ends in success."""
    if len(chain.hops) > MANY_HOPS:
        return LONG_CHAIN.about(hops=len(chain.hops))
    if not chain.moved:
        return None
    if own:
        return (_OWN_MOVED if chain.permanent else _OWN_DETOUR).about(final_url=chain.final_url)
    return _OTHER_MOVED.about(final_url=chain.final_url) if chain.permanent else None


def _named(status: int) -> str:
    try:
        return f"{status} {HTTPStatus(status).phrase}"
    except ValueError:
        return str(status)
