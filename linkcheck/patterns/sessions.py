"""Takes session ids out of the site's addresses, and keeps the cookie that makes a server leave them out."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime

from linkcheck.extract.document import Document
from linkcheck.signin.tokens import HIDDEN, PARAMETER, looks_random
from linkcheck.transport.cookies import Jar

_WELL_KNOWN = ("jsessionid", "phpsessid", "zenid", "oscsid")
_SESSION = re.compile(r"sess|sid$")


class Sessions:
    def __init__(self, keeps_cookies: bool) -> None:
        """A signed-in scan keeps none, as it has the user's session."""
        self._keeps_cookies = keeps_cookies
        self._names: set[str] = set(_WELL_KNOWN)
        self._id = _id_pattern(self._names)
        self.jar: Jar | None = None

    def learn(self, document: Document, set_cookies: list[str]) -> None:
        """Notices a parameter that has the name or the value of a cookie that came with the page."""
        if not self._keeps_cookies:
            return
        written = "#".join(raw for links in document.links.values() for raw in links.raws if "=" in raw)
        names = {
            name.lower()
            for name, value in set(PARAMETER.findall(written))
            if _is_a_session_id(name.lower(), value.partition("?")[0], set_cookies, document.url)
        }
        if names:
            self._names |= names
            self._id = _id_pattern(self._names)
            self.jar = self.jar or Jar()
            for line in set_cookies:
                self.jar.keep(document.url, line, datetime.now(UTC))

    def are_in(self, text: str) -> bool:
        return "=" in text and any(f"{name}=" in text.lower() for name in self._names)

    def without_id(self, url: str) -> str:
        if not (found := self._id.search(url)) or HIDDEN in found[0]:  # the user's own, given in the start
            return url
        before, after = url[: found.start()], url[found.end() :]
        return before + ("?" + after[1:] if found[0][0] == "?" and after else after)


def _is_a_session_id(name: str, value: str, set_cookies: list[str], page: str) -> bool:
    """A cookie may also hold the id of the page, to remember what a visitor saw last."""
    if name in _WELL_KNOWN:
        return True
    if value in page or not looks_random(value.partition(".")[0]):
        return False
    cookies = (line.partition(";")[0].partition("=")[::2] for line in set_cookies)
    alike = [
        cookie.strip().lower()
        for cookie, its_value in cookies
        if cookie.strip().lower() == name or its_value.strip() == value
    ]
    return bool(alike) and any(map(_SESSION.search, (name, *alike)))


def _id_pattern(names: Iterable[str]) -> re.Pattern[str]:
    return re.compile(rf"[;?&](?:{'|'.join(map(re.escape, names))})=[^;?&/#]{{8,}}", re.IGNORECASE)
