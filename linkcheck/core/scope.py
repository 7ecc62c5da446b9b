"""What belongs to the site, and what the scan may ask for and read."""

import re
from dataclasses import dataclass

from linkcheck.core import urls
from linkcheck.core.facts import Need, Skip

_OWN_ONLY = Need.PAGE | Need.STYLESHEET | Need.SITEMAP


@dataclass
class Scope:
    exclude: tuple[re.Pattern[str], ...] = ()
    include: tuple[re.Pattern[str], ...] = ()
    external: bool = True
    # Where the start address led. Until that is known, every address on the way counts as the site's own.
    start_page: str | None = None

    def is_own(self, url: str) -> bool:
        return self.start_page is None or urls.site_of(url) == urls.site_of(self.start_page)

    def refusal(self, url: str, needs: int) -> Skip | None:
        """Why the address must not be requested, if so."""
        if not (self.external or self.is_own(url)) or self.excludes(url):
            return Skip.EXCLUDED
        return None

    def excludes(self, url: str) -> bool:
        return any(pattern.search(url) for pattern in self.exclude)

    def reading(self, url: str, needs: int) -> int:
        """Of these needs, the ones for which the address's body is to be read."""
        needs &= Need.BODY
        if needs and not self.is_own(url):
            return needs & ~_OWN_ONLY
        if needs & Need.PAGE and not self._includes(url):
            return needs & ~Need.PAGE
        return needs

    def _includes(self, url: str) -> bool:
        if not self.include or self.start_page in (None, url):
            return True
        return any(pattern.search(url) for pattern in self.include)
