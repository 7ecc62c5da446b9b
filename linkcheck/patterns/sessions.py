"""Takes session ids out of the site's addresses, and keeps the cookie that makes a server leave them out."""

import re
from collections import Counter
from datetime import UTC, datetime

from linkcheck.core.session_ids import ASP_NET, WELL_KNOWN, pattern_for, without_session_id
from linkcheck.extract.document import Document
from linkcheck.signin.tokens import PARAMETER, looks_random
from linkcheck.transport.cookies import Jar

_SESSION = re.compile(r"sess|sid$")
_GUARDS_ACTIONS = re.compile(r"csrf|xsrf|token|nonce|key")
_FIRST_PAGES = 10  # that are searched for an id even if they set no cookie
_MANY_LINKS = 3


class Sessions:
    def __init__(self, keeps_cookies: bool) -> None:
        """A signed-in scan keeps none, as it has the user's session."""
        self._keeps_cookies = keeps_cookies
        self._names = set(WELL_KNOWN)
        self._id = pattern_for(self._names)
        self._pages = 0
        self.jar: Jar | None = None

    def learn(self, document: Document, set_cookies: list[str]) -> None:
        """Notices the parameters of a page's links that hold a session id."""
        self._pages += 1
        if not set_cookies and self._pages > _FIRST_PAGES:
            return
        written = {
            raw.partition("#")[0] for links in document.links.values() for raw in links.raws if "=" in raw
        }
        pairs = Counter(
            (name.lower(), value.partition("?")[0])
            for raw in written
            for name, value in PARAMETER.findall(raw)
        )
        cookies = [line.partition(";")[0].strip().partition("=")[::2] for line in set_cookies]
        # A parameter or a cookie may also hold the id of the page itself.
        names = {
            name
            for (name, value), links in pairs.items()
            if name in WELL_KNOWN
            or (value not in document.url and _is_a_session_id(name, value, links, cookies))
        }
        if names - self._names:
            self._names |= names
            self._id = pattern_for(self._names)
        for line in set_cookies if names and self._keeps_cookies else ():
            self.jar = self.jar or Jar()
            self.jar.keep(document.url, line, datetime.now(UTC))

    def are_in(self, text: str) -> bool:
        if "=" not in text and "(" not in text:
            return False
        text = text.lower()
        return ASP_NET in text or any(f"{name}=" in text for name in self._names)

    def without_id(self, url: str) -> str:
        return without_session_id(url, self._id)


def _is_a_session_id(name: str, value: str, links: int, cookies: list[tuple[str, str]]) -> bool:
    is_random = len(value) >= 16 and (looks_random(value.partition(".")[0]) or value.isalnum())
    if not is_random or _GUARDS_ACTIONS.search(name):
        return False
    for cookie, its_value in cookies:
        same_name, same_value = cookie.lower() == name, its_value == value
        is_named_so = _SESSION.search(name) or _SESSION.search(cookie.lower())
        if (same_name and same_value) or ((same_name or same_value) and is_named_so):
            return True
    return links >= _MANY_LINKS and bool(_SESSION.search(name))
