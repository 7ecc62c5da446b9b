"""What belongs to the site, and what the scan may request and read."""

import re
from dataclasses import dataclass, field

from linkcheck.core import content, urls
from linkcheck.core.facts import Need, Skip
from linkcheck.core.staging import Staging
from linkcheck.signin import tokens
from linkcheck.signin.actions import signs_out
from linkcheck.signin.credentials import Credentials
from linkcheck.signin.tokens import HIDDEN, Strictness, Token
from linkcheck.signin.trust import Trust
from linkcheck.suggestions.rules import Rules

_OWN_ONLY = Need.PAGE | Need.STYLESHEET | Need.PDF  # its sitemaps may be on another host
_OPENED = Need.PAGE | Need.TEXT


@dataclass
class Scope:
    credentials: Credentials
    exclude: tuple[re.Pattern[str], ...] = ()
    include: tuple[re.Pattern[str], ...] = ()
    external: bool = True
    fragments: bool = False
    inspect: bool = False
    pdf: bool = False
    trust: Trust = field(default_factory=Trust)
    rules: Rules = field(default_factory=Rules)
    staging: Staging | None = None
    # Where the start URL redirected to, and the URL prefix of the whole site. Until they are known, every URL
    # counts as the site's own.
    start_page: str | None = None
    root: str | None = None

    @property
    def signed_in(self) -> bool:
        return bool(self.credentials)

    def is_own(self, url: str) -> bool:
        return self.root is None or url.startswith(self.root) or urls.is_within(url, self.root)

    def skip_reason(self, url: str, needs: int) -> Skip | None:
        """Why the address must not be requested, if so."""
        if not (self.external or self.is_own(url)) or self.excludes(url):
            return Skip.EXCLUDED
        if not needs & Need.SAFE:
            return Skip.UNSAFE
        if HIDDEN in url and (
            HIDDEN in self.credentials.without_parameters(url) or not self._is_plain(url, needs)
        ):
            return Skip.UNSAFE
        if self.signed_in and needs & _OPENED and self.is_own(url) and signs_out(url):
            return Skip.UNSAFE
        return None

    def withholds_credentials(self, url: str, needs: int) -> bool:
        """Whether the URL's origin has credentials, but the URL must be requested without them."""
        return bool(self.credentials.headers_for(urls.origin_of(url))) and not self._is_plain(url, needs)

    def tokens_in(self, url: str, needs: int) -> list[Token]:
        """The tokens that make the URL unsafe to request. Without LINKED, it is a redirect's target."""
        is_own = self.is_own(url)
        if needs & (Need.PAGE | Need.UNCAPPED) == Need.PAGE:
            if is_own and self.signed_in:
                strictness = Strictness.ANY
            elif needs & Need.LINKED:
                strictness = Strictness.BESIDE_OTHERS if is_own else Strictness.BY_NAME
            else:
                strictness = Strictness.WITH_A_COMMAND
            found = tokens.tokens_in(url, strictness)
            if is_own and strictness is Strictness.WITH_A_COMMAND:
                found += tokens.nonces_in(url)
        else:  # every visitor's browser loads it, or a sitemap lists it
            found = tokens.nonces_in(url) if is_own and self.signed_in else []
        return [token for token in found if token.value != HIDDEN and not self.trust.allows_token(url, token)]

    def _is_plain(self, url: str, needs: int) -> bool:
        return self.trust.is_plain(self.credentials.without_parameters(url), needs)

    def excludes(self, url: str) -> bool:
        return bool(self.exclude) and urls.matches_any(self.exclude, url)

    def reading(self, url: str, needs: int) -> int:
        """The subset of `needs` for which the body is to be read."""
        needs &= Need.BODY
        if needs and not self.is_own(url):
            return needs & ~_OWN_ONLY | (Need.TEXT if self.inspect and needs & Need.PAGE else 0)
        if self.pdf and needs & (Need.PAGE | Need.PDF) and self._may_read_as_pdf(url):
            needs |= Need.PDF
        else:
            needs &= ~Need.PDF
        if needs & Need.PAGE and self.leaves_out(url):
            return needs & ~Need.PAGE
        # A link to one of its anchors may turn up later, and must not cost a second request.
        return needs | Need.ANCHORS if self.fragments and needs & Need.PAGE else needs

    def _may_read_as_pdf(self, url: str) -> bool:
        return content.may_name_a_pdf(url) and not self.leaves_out(url)

    def leaves_out(self, url: str) -> bool:
        """Whether `include` keeps one of the site's pages from being read."""
        if not self.include or self.start_page in (None, url):
            return False
        return self.is_own(url) and not urls.matches_any(self.include, url)
