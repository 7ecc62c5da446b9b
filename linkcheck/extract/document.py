"""A parsed document: its links, and the URLs that they resolve to."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from linkcheck.core import mail, schemes, urls
from linkcheck.core.content import Kind
from linkcheck.core.facts import Need
from linkcheck.extract.text import PageText

MAX_TEXT = 200
_MOST_SHARED = 30_000
MAX_UNTIDY_TEXT = 5 * MAX_TEXT  # only the few links that get a row are tidied, later
# Cloudflare puts these into pages for its own scripts, and answers 404 to anyone else.
_STUBS = ("/cdn-cgi/l/email-protection", "/cdn-cgi/content", "/cdn-cgi/challenge-platform/")


class UnreadableError(Exception):
    """The document is malformed beyond use. The message says how."""


class Source(NamedTuple):
    """Where in a document a link is written, and what it loads."""

    element: str
    attribute: str
    kind: Kind
    acts: bool = False  # a click does more than open the address
    listed: bool = False  # in a sitemap, or as one
    is_icon: bool = False
    is_canonical: bool = False
    is_button: bool = False  # its markup marks it as a control, not as navigation
    is_unwritten: bool = False  # a wiki marks it as a link to a page that does not exist yet
    exact_type: bool = False  # browsers refuse it under another Content-Type
    referrer_policy: str = ""
    mixed: int = 0  # Need.BLOCKED or Need.UPGRADED, for an http address on an https page
    is_in_an_image_set: bool = False  # of a srcset or a picture
    is_fallback: bool = False  # for old browsers, so that no current one loads it

    @property
    def is_subresource(self) -> bool:
        """Whether a browser loads it with the page."""
        if self.element == "browser":  # how a script loads something is not known
            return False
        if self.kind is Kind.FILE:
            return self.element in ("object", "embed")
        return self.kind is not Kind.PAGE and self.element != "meta" and not self.attribute.endswith("loc")

    @property
    def needs(self) -> int:
        return _needs_of(self)


_NEEDS_BY_KIND = {
    Kind.PAGE: Need.PAGE,
    Kind.FRAME: Need.PAGE | Need.EMBEDDED,
    Kind.FILE: Need.UNCAPPED,
    Kind.IMAGE: Need.UNCAPPED | Need.RESOURCE | Need.IMAGE,
    Kind.STYLESHEET: Need.UNCAPPED | Need.RESOURCE | Need.STYLESHEET,
    Kind.SCRIPT: Need.UNCAPPED | Need.RESOURCE | Need.SCRIPT,
    Kind.FONT: Need.UNCAPPED | Need.RESOURCE | Need.FONT,
    Kind.MEDIA: Need.UNCAPPED | Need.RESOURCE,
}
_REFERER_BY_POLICY = {"no-referrer": 0, "same-origin": Need.OWN_REFERER}


@lru_cache(maxsize=1024)
def _needs_of(source: Source) -> int:
    needs = Need.LINKED | _NEEDS_BY_KIND[source.kind] | source.mixed
    if source.is_unwritten:
        return needs | Need.UNWRITTEN
    if not (source.acts or source.mixed):
        needs |= Need.SAFE
    if source.listed:
        needs |= Need.UNCAPPED if needs & Need.PAGE else Need.SITEMAP
    elif source.kind is Kind.FILE:
        needs |= Need.PDF
    if source.element == "use":  # it takes any XML
        needs &= ~Need.IMAGE
    if source.element == "browser":  # a script's image may be a beacon, which need not be one
        needs &= ~Need.RESOURCE
    if source.exact_type:
        needs |= Need.EXACT_TYPE
    if source.is_subresource:
        needs |= _REFERER_BY_POLICY.get(source.referrer_policy, Need.ANY_REFERER)
    return needs


ANCHOR = Source("a", "href", Kind.PAGE)


class Links(NamedTuple):
    """The links of one source, as columns: an object for each link would cost more than the parsing."""

    raws: list[str]
    texts: list[str]


class Invalid(str):
    """The raw text of a link that cannot be requested, and unless it is `Mail`, can never work."""

    __slots__ = ()


class Mail(Invalid):
    """A well-formed `mailto:` link without its fields. Only a look-up of its domains can fault it."""

    __slots__ = ()


@dataclass(slots=True)
class Document:
    url: str
    base: str
    encoding: str = "utf-8"
    title: str = ""
    links: dict[Source, Links] = field(default_factory=dict)
    anchors: list[str] | None = None
    text: PageText | None = None
    says_not_found: bool = False  # in its title or heading
    demands_sign_in: bool = False  # in place of the page's content
    is_noindex: bool = False
    # What its markup tells browsers about its subresources.
    is_in_quirks_mode: bool = True  # the lenient mode, for a page that is not read again
    referrer_policy: str = ""
    security_policy: str = ""
    hide: Callable[[str], str] = str  # replaces the user's secrets
    _addresses: dict[Source, list[str | None]] = field(default_factory=dict)

    def add(self, source: Source, raw: str, text: str = "") -> None:
        self._addresses.pop(source, None)
        if source not in self.links:
            self.links[source] = Links([], [])
        self.links[source].raws.append(raw)
        self.links[source].texts.append(self.cut(text, MAX_UNTIDY_TEXT))

    def move(self, source: Source, to: Source, wanted: Callable[[str | None], bool]) -> None:
        """Gives another source to the links whose address `wanted` accepts."""
        found = list(zip(*self.links[source], self.addresses(source), strict=True))
        del self.links[source], self._addresses[source]
        for raw, text, url in found:
            new_source = to if wanted(url) else source
            resolved = self.addresses(new_source) if new_source in self.links else []
            self.add(new_source, raw, text)
            self._addresses[new_source] = resolved
            resolved.append(url)

    def cut(self, text: str, length: int) -> str:
        """Truncates text. Secrets are hidden first, since half a secret could no longer be found."""
        return text if len(text) <= length else self.hide(text)[:length]

    def __iter__(self) -> Iterator[tuple[Source, str, str]]:
        for source, links in self.links.items():
            for raw, text in zip(links.raws, links.texts, strict=True):
                yield source, raw, text

    def link_at(self, index: int) -> tuple[Source, str, str]:
        """The link with this index. Links are numbered source by source."""
        for source, links in self.links.items():
            if index < len(links.raws):
                return source, links.raws[index], links.texts[index]
            index -= len(links.raws)
        raise IndexError(index)

    def keep_pages(self, wanted: Callable[[str], bool]) -> None:
        """Keeps only the links that `wanted` accepts, and those to sitemaps."""
        for source, (raws, texts) in self.links.items():
            if source.kind is not Kind.FILE:
                found = zip(raws, self.addresses(source), strict=True)
                raws[:] = [raw for raw, url in found if url and not isinstance(url, Invalid) and wanted(url)]
                del texts[len(raws) :]
        self._addresses.clear()

    def censor(self, hide: Callable[[str], str]) -> None:
        """Pass all text that came from the site through `hide`."""
        self._addresses.clear()
        self.base, self.title = hide(self.base), hide(self.title)
        lists = [column for links in self.links.values() for column in links] + [self.anchors or []]
        if self.text:
            self.text.title, self.text.heading = hide(self.text.title), hide(self.text.heading)
            lists += [self.text.lines, self.text.link_paths]
        for texts in lists:
            texts[:] = map(hide, texts)

    def addresses(self, source: Source) -> list[str | None]:
        """The address of each link: Invalid if it has none, and None if there is nothing to check."""
        if source not in self._addresses:
            self._addresses[source] = self._resolve(source)
        return self._addresses[source]

    def _resolve(self, source: Source) -> list[str | None]:
        raws = self.links[source].raws
        # Links that differ only in their fragment are resolved once. The "#" stays, to end the address.
        keys = [raw[: raw.find("#") + 1] or raw for raw in raws]
        shared = _resolved_within(urls.origin_of(self.base))
        resolved: dict[str, str | None] = {key: shared[key] for key in shared.keys() & keys}
        invalid, of_other_schemes = set(), set()
        for key in set(keys).difference(resolved):
            try:
                url = urls.resolve(key, self.base, self.encoding)
            except ValueError:
                invalid.add(key)
                continue
            if url is None:
                of_other_schemes.add(key)
            elif not ("/cdn-cgi/" in url and urls.path_of(url).startswith(_STUBS)):
                resolved[key] = url
                if key.startswith(("/", "https://")) and key.isascii() and len(shared) < _MOST_SHARED:
                    shared[key] = url
        addresses = list(map(resolved.get, keys))
        for index, key in enumerate(keys) if invalid or of_other_schemes else ():
            if key in invalid:
                addresses[index] = Invalid(urls.hide_password(raws[index]))
            elif key in of_other_schemes:
                addresses[index] = _of_another_scheme(raws[index].strip(), source)
        return addresses


@lru_cache(maxsize=4)
def _resolved_within(origin: str) -> dict[str, str]:
    """The links that mean the same on all of an origin's pages, as those of its menus do."""
    return {}


def _of_another_scheme(link: str, source: Source) -> Invalid | None:
    flaw = schemes.flaw_of(link)
    if flaw is schemes.Flaw.LOCAL_FILE and source.element == "link" and source.kind is Kind.PAGE:
        return None  # such as the canonical address in a packaged manual, which no visitor meets
    if flaw:
        return Invalid(urls.hide_password(link))
    if mail.is_mail(link) and mail.domains_of(address := mail.without_fields(link)):
        return Mail(address)
    return None


def with_addresses(read: Callable[[], Document]) -> Document:
    """Reads a document and resolves its links, so that a parser process does both jobs."""
    document = read()
    for source in document.links:
        document.addresses(source)
    return document


def tidy(text: str) -> str:
    """Link text as a report shows it."""
    return " ".join(text.split())[:MAX_TEXT]
