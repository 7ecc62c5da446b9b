"""What a page says about itself: its canonical address, and whether search engines are to leave it out."""

from enum import Enum, auto

from linkcheck.core import urls
from linkcheck.extract.document import Document, Invalid


class Canonical(Enum):
    NONE = auto()
    ITSELF = auto()
    ANOTHER = auto()


def canonical_url(document: Document) -> str | None:
    """On the page's own origin, since a staging copy often names the live site."""
    for source in document.links:
        if source.is_canonical:
            url = next(iter(document.addresses(source)), None)
            if url and not isinstance(url, Invalid):
                return urls.origin_of(document.url) + urls.target_of(url)
    return None


def canonical_of(document: Document) -> Canonical:
    if not (url := canonical_url(document)):
        return Canonical.NONE
    return Canonical.ITSELF if _comparable(url) == _comparable(document.url) else Canonical.ANOTHER


def _comparable(url: str) -> tuple[str, list[tuple[str, str]]]:
    # WordPress serves /index.php?p=1 as /?p=1, and they are one page.
    return urls.path_of(url).removesuffix("index.php"), sorted(urls.query_of(url))
