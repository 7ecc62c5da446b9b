"""Maps URLs between a staging copy of a site and the place where it will be published."""

from typing import NamedTuple

from linkcheck.core import urls
from linkcheck.extract.document import Invalid


class Staging(NamedTuple):
    published: str  # both are folders
    copy: str

    def as_published(self, url: str) -> str:
        return Staging(self.copy, self.published).on_copy(url)

    def on_copy(self, url: str) -> str:
        if isinstance(url, Invalid) or not urls.is_within(url, self.published):
            return url
        rest = urls.target_of(url)[len(urls.path_of(self.published)) - 1 :]
        on_copy = self.copy.removesuffix("/") + rest
        # /docs becomes a bare origin if the copy is at its host's root.
        return urls.resolve(on_copy, self.copy) or url
