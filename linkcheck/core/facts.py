"""What a scan records about a URL. Verdicts are derived from these facts later."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Final, NamedTuple


class Fault(StrEnum):
    """What went wrong, where a status code does not tell."""

    INVALID_URL = "invalid_url"
    OUTSIDE_FOLDER = "outside_folder"
    PRIVATE_ADDRESS = "private_address"
    NO_SUCH_DOMAIN = "no_such_domain"
    RESOLVER_FAILED = "resolver_failed"
    REFUSED = "refused"
    UNREACHABLE = "unreachable"
    SILENT = "silent"  # the origin has never accepted a connection
    TIMEOUT = "timeout"
    RESET = "reset"
    NOT_HTTP = "not_http"
    OUR_NETWORK = "our_network"  # the proxy failed, or this machine could not open a connection
    PROXY_REFUSED = "proxy_refused"
    TLS_EXPIRED = "tls_expired"
    TLS_SELF_SIGNED = "tls_self_signed"
    TLS_WRONG_HOST = "tls_wrong_host"
    TLS_UNVERIFIED = "tls_unverified"
    TLS_HANDSHAKE = "tls_handshake"
    NO_LOCATION = "no_location"
    OTHER_SCHEME = "other_scheme"
    LOOP = "loop"
    TOO_MANY_HOPS = "too_many_hops"
    CUT_OFF = "cut_off"
    TOO_LARGE = "too_large"
    ENDLESS = "endless"
    UNDECODABLE = "undecodable"
    UNEXPECTED = "unexpected"
    BOT_WALL = "bot_wall"
    MIXED_CONTENT = "mixed_content"  # not requested, because no browser would
    HOTLINKING = "hotlinking"  # it works only without the site's Referer
    UNWRITTEN = "unwritten"  # not requested, because a wiki marks the link as one to a missing page
    SIGN_IN_REQUIRED = "sign_in_required"  # its text says so, though its status is a success
    HOST_CLOSED = "host_closed"  # not requested, because the host told us to back off


NO_CONNECTION: Final = frozenset(
    {
        Fault.NO_SUCH_DOMAIN,
        Fault.RESOLVER_FAILED,
        Fault.REFUSED,
        Fault.UNREACHABLE,
        Fault.SILENT,
        Fault.OUR_NETWORK,
    }
)
TRANSIENT: Final = (NO_CONNECTION - {Fault.NO_SUCH_DOMAIN}) | {Fault.TIMEOUT, Fault.RESET, Fault.CUT_OFF}
_OVERLOAD_FAULTS: Final = frozenset({Fault.TIMEOUT, Fault.RESET, Fault.CUT_OFF, Fault.REFUSED})
# Failures of the whole origin: no request was sent, so no other path or method would do better.
ORIGIN_FAULTS: Final = NO_CONNECTION | {
    Fault.PRIVATE_ADDRESS,
    Fault.PROXY_REFUSED,
    Fault.HOST_CLOSED,
    Fault.TLS_EXPIRED,
    Fault.TLS_SELF_SIGNED,
    Fault.TLS_WRONG_HOST,
    Fault.TLS_UNVERIFIED,
    Fault.TLS_HANDSHAKE,
}


class Skip(StrEnum):
    """Why an address was not tested, or a tested page was not read. Limits are named as their options."""

    ROBOTS = "robots"
    EXCLUDED = "excluded"
    UNSAFE = "unsafe"
    NEEDS_SIGN_IN = "needs_sign_in"  # it was requested without the credentials, and access was denied
    NOT_INCLUDED = "not_included"
    OFFLINE = "offline"
    UNTRIED = "untried"  # it was wanted only for a suggestion, so the scan is complete without it
    MAX_PAGES = "max_pages"
    MAX_DEPTH = "max_depth"
    MAX_REQUESTS = "max_requests"
    MAX_LINKS = "max_links"
    MAX_VARIANTS = "max_variants"
    MAX_TRAP_PAGES = "max_trap_pages"
    SAMPLED = "sampled"  # the samples of its pattern were only copies or tool views


class Role(StrEnum):
    """What a page has proved to be, where that matters."""

    NAMED = "named"  # it has a query, and is its own canonical address
    COPY = "copy"  # by its text
    MARKED_COPY = "marked_copy"  # by its canonical address too
    TOOL = "tool"


class Sniffed(StrEnum):
    """What the first bytes of a body show it to be."""

    HTML = "html"
    BITMAP = "bitmap"
    EMPTY = "empty"
    OTHER = "other"


THROTTLING_STATUSES: Final = frozenset({403, 430, 503})  # some rate limiters send these instead of 429
# The skips that leave a scan complete.
FORBIDDEN: Final = frozenset({Skip.ROBOTS, Skip.EXCLUDED, Skip.UNSAFE, Skip.NEEDS_SIGN_IN})
SITEMAP_DEPTH: Final = 1_000_000  # so that what sitemaps list comes after all that links reach
TOOL_DEPTH: Final = 100_000  # likewise for what only copies and tool views link to


class Need:
    """Bits for what the scan needs of an address. Plain ints, because IntFlag is too slow for every link."""

    LINKED: Final = 1 << 0  # the site refers to it, so it can get a row
    UNCAPPED: Final = 1 << 1  # more than a link to a page, so `max_variants` does not apply
    SAFE: Final = 1 << 2  # some reference to it is a plain GET in a browser too
    GET: Final = 1 << 3  # a HEAD response is not enough
    PAGE: Final = 1 << 4
    STYLESHEET: Final = 1 << 5
    SITEMAP: Final = 1 << 6
    ANCHORS: Final = 1 << 7
    TEXT: Final = 1 << 8
    RAW: Final = 1 << 9  # robots.txt
    BROWSER: Final = 1 << 10  # for a page that is being rendered
    WITH_LOGIN: Final = 1 << 11  # some link to it holds a user name or password
    # Evidence for or against sending credentials to it. Collected only in a signed-in scan.
    NAMED: Final = 1 << 12  # it is the start, a canonical address or a sitemap's entry
    LOADED: Final = 1 << 13  # a subresource, which browsers load with the page
    TITLED: Final = 1 << 14  # it has a title of its own in a list of links
    TEXT_LINK: Final = 1 << 15  # some link to it is no button
    BUTTON: Final = 1 << 16
    TOKEN: Final = 1 << 17  # only a token in its query keeps it from being requested
    # What a page loads it as.
    RESOURCE: Final = 1 << 18  # an image, a script or the like, for which a web page will not do
    IMAGE: Final = 1 << 19
    SNIFF: Final = 1 << 20  # its first bytes, since its headers do not fit that use
    # What the links to it say.
    NOFOLLOW: Final = 1 << 21  # or it is a page's feed
    NAMES_A_PAGE: Final = 1 << 22  # one of its parameters names another page of the site
    UNWRITTEN: Final = 1 << 23  # a wiki marks it as a page that nobody has written
    RECURRING: Final = 1 << 25  # several pages have a link of its pattern

    # How browsers treat it as a subresource.
    SCRIPT: Final = 1 << 29
    EXACT_TYPE: Final = 1 << 30  # a module or a stylesheet, which is refused under another Content-Type
    BLOCKED: Final = 1 << 31  # as mixed content
    UPGRADED: Final = 1 << 32  # mixed content that is requested over https instead
    OWN_REFERER: Final = 1 << 33  # it is sent a Referer if it is on the site
    REFERER: Final = 1 << 34  # and if it is not
    EMBEDDED: Final = 1 << 35  # in a frame
    FONT: Final = 1 << 36

    FORMER_REFERRER: Final = 1 << 24  # read only to see whether it still has a link of an earlier scan

    PDF: Final = 1 << 26  # its links, if it proves to be a PDF. PAGE implies this

    MARKUP: Final = PAGE | ANCHORS | TEXT
    BODY: Final = MARKUP | STYLESHEET | SITEMAP | RAW | BROWSER | SNIFF | PDF
    MIXED: Final = BLOCKED | UPGRADED
    ANY_REFERER: Final = OWN_REFERER | REFERER
    HOW_LOADED: Final = IMAGE | ANY_REFERER  # what decides a request's headers
    UNLINKED: Final = UNCAPPED | SAFE  # for requests that no link asks for, such as probes


class Hop(NamedTuple):
    url: str
    status: int


@dataclass(slots=True)
class Result:
    """The stored outcome of requesting one URL."""

    url: str
    status: int | None = None
    fault: Fault | None = None
    detail: str = ""  # about the fault or, for a working redirect, the fragment in its Location
    method: str = "GET"
    location: str | None = None  # where a redirect leads
    content_type: str = ""
    duration_ms: int = 0
    read_for: int = 0  # the Need bits for which the body was read
    etag: str = ""  # only where the links in the body are stored
    checked_at: int = 0  # Unix time
    # Redirects that came before `url`. Only a chain that carries cookies is kept whole like this,
    # since its hops may answer another visitor differently.
    via: tuple[Hop, ...] = ()
    anonymous: bool = False  # the scan has credentials for its origin, and did not send them
    sniffed: Sniffed | None = None  # if any of the body was read
    has_no_length: bool = False  # its Content-Length is 0, which for a HEAD proves nothing
    nosniff: bool = False  # it tells browsers to go by its Content-Type alone
    loaded_as: int = 0  # the bits of Need.HOW_LOADED that its request went by

    @property
    def works(self) -> bool:
        return self.fault is None and self.status is not None and 200 <= self.status < 300

    @property
    def is_blocked(self) -> bool:
        """Whether the response came from a bot wall or a rate limiter."""
        return self.status == 429 or self.fault in (Fault.BOT_WALL, Fault.HOST_CLOSED)

    @property
    def suggests_overload(self) -> bool:
        """Whether this failure is typical of an overloaded server."""
        status = self.status or 0
        return self.fault in _OVERLOAD_FAULTS if self.fault else status == 408 or 500 <= status < 600

    @property
    def redirected_head(self) -> bool:
        return self.method == "HEAD" and bool(self.location or self.via)


@dataclass(slots=True)
class Address:
    """A URL that the scan has discovered."""

    id: int
    url: str
    needs: int
    depth: int  # clicks from the start page
    hops: int  # redirects from the nearest link to it
    pattern: str = ""  # if every link to it may be a view of the page that it is on

    @property
    def is_behind_tools(self) -> bool:
        """Whether only copies and tool views link to it."""
        return TOOL_DEPTH <= self.depth < SITEMAP_DEPTH and not (
            self.needs & Need.PAGE and self.needs & Need.UNCAPPED
        )
