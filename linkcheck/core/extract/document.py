"""What reading a page yields, and the addresses that its links mean."""

from dataclasses import dataclass, field
from typing import NamedTuple

from linkcheck.core import urls
from linkcheck.core.content import Kind
from linkcheck.core.facts import Need

MAX_TEXT = 200


class UnreadableError(Exception):
    """The document is malformed beyond use. The message says how."""


class Source(NamedTuple):
    """Where in a document a link is written, and what it loads."""

    element: str
    attribute: str
    kind: Kind

    @property
    def needs(self) -> int:
        if self.kind is Kind.PAGE:
            return Need.LINKED | Need.SAFE | Need.PAGE
        return Need.LINKED | Need.SAFE | Need.UNCAPPED


class Links(NamedTuple):
    """The links of one source, as columns: an object for each link would cost more than the parsing."""

    raws: list[str]
    texts: list[str]


class Invalid(str):
    """A link as written, in place of the address that it fails to be."""

    __slots__ = ()


@dataclass(slots=True)
class Document:
    url: str
    base: str
    encoding: str = "utf-8"
    title: str = ""
    links: dict[Source, Links] = field(default_factory=dict)

    def add(self, source: Source, raw: str, text: str = "") -> None:
        if source not in self.links:
            self.links[source] = Links([], [])
        self.links[source].raws.append(raw)
        self.links[source].texts.append(text[: MAX_TEXT * 5])

    def link_at(self, index: int) -> tuple[Source, str, str]:
        """Links are numbered source by source."""
        for source, links in self.links.items():
            if index < len(links.raws):
                return source, links.raws[index], links.texts[index]
            index -= len(links.raws)
        raise IndexError(index)

    def addresses(self, raws: list[str]) -> list[str | None]:
        """The address of each link: Invalid if it has none, and None if it is not http(s)."""
        # Links that differ only in their fragment are resolved once. The "#" stays, to end the address.
        keys = [raw[: raw.find("#") + 1] or raw for raw in raws]
        resolved: dict[str, str | None] = {}
        invalid = set()
        for key in set(keys):
            try:
                resolved[key] = urls.resolve(key, self.base, self.encoding)
            except ValueError:
                invalid.add(key)
        if not invalid:
            return [resolved[key] for key in keys]
        return [
            Invalid(urls.hide_password(raw)) if key in invalid else resolved[key]
            for raw, key in zip(raws, keys, strict=True)
        ]


def tidy(text: str) -> str:
    """Link text as a report shows it."""
    return " ".join(text.split())[:MAX_TEXT]
