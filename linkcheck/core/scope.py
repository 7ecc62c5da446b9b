"""What belongs to the site, and what the scan may ask for and read."""

import re
from dataclasses import dataclass, field

from linkcheck.core import urls
from linkcheck.core.actions import may_act
from linkcheck.core.credentials import HIDDEN
from linkcheck.core.facts import Need, Skip
from linkcheck.core.repair.rules import Rules

_OWN_ONLY = Need.PAGE | Need.STYLESHEET  # its sitemaps may be on another host
_OPENED = Need.PAGE | Need.TEXT


@dataclass
class Scope:
    exclude: tuple[re.Pattern[str], ...] = ()
    include: tuple[re.Pattern[str], ...] = ()
    external: bool = True
    fragments: bool = False
    inspect: bool = False
    signed_in: bool = False
    rules: Rules = field(default_factory=Rules)
    # Where the start address led, and the address under which the whole site lies. Until they are known,
    # every address on the way counts as the site's own.
    start_page: str | None = None
    root: str | None = None

    def is_own(self, url: str) -> bool:
        return self.root is None or urls.is_within(url, self.root)

    def refusal(self, url: str, needs: int) -> Skip | None:
        """Why the address must not be requested, if so."""
        if not (self.external or self.is_own(url)) or self.excludes(url):
            return Skip.EXCLUDED
        if not needs & Need.SAFE:
            return Skip.UNSAFE
        if self.signed_in and (HIDDEN in url or (needs & _OPENED and self.is_own(url) and may_act(url))):
            return Skip.UNSAFE
        return None

    def excludes(self, url: str) -> bool:
        return bool(self.exclude) and _finds(self.exclude, url)

    def reading(self, url: str, needs: int) -> int:
        """Of these needs, the ones for which the address's body is to be read."""
        needs &= Need.BODY
        if needs and not self.is_own(url):
            return needs & ~_OWN_ONLY | (Need.TEXT if self.inspect and needs & Need.PAGE else 0)
        if needs & Need.PAGE and self.leaves_out(url):
            return needs & ~Need.PAGE
        # A link to one of its anchors may turn up later, and must not cost a second request.
        return needs | Need.ANCHORS if self.fragments and needs & Need.PAGE else needs

    def leaves_out(self, url: str) -> bool:
        """Whether `include` keeps one of the site's pages from being read."""
        if not self.include or self.start_page in (None, url):
            return False
        return self.is_own(url) and not _finds(self.include, url)


def _finds(patterns: tuple[re.Pattern[str], ...], url: str) -> bool:
    spellings = {url, urls.readable(url)}
    return any(pattern.search(spelling) for pattern in patterns for spelling in spellings)
