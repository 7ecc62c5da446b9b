"""The user's secrets: where they may go, and keeping them out of all that is stored."""

import re
from base64 import b64encode
from collections.abc import Iterable
from urllib.parse import quote_from_bytes

from linkcheck.core import urls

HIDDEN = "SECRET-HIDDEN-BY-LINKCHECK"
# A plain word, such as "staging", is left alone: hiding it would damage the site's addresses.
_DISTINCTIVE = re.compile(rb"(?=.*\d)(?=.*\D).{7,}|.{16,}")


class Credentials:
    def __init__(self, start: str, login: bytes, headers: Iterable[tuple[str, str]]) -> None:
        self._headers: dict[str, str] = {}
        for name, value in headers:
            known, separator = self._headers.get(name), "; " if name == "Cookie" else ", "
            self._headers[name] = f"{known}{separator}{value}" if known else value
        if login:
            self._headers.setdefault("Authorization", f"Basic {b64encode(login).decode()}")
        typed = urls.parts_of(start)
        self._origins = (typed.origin, f"https://{typed.authority}")

        words = [word for value in self._headers.values() for word in _values_in(value.encode())]
        secrets = [word for word in (*words, login.partition(b":")[2]) if _DISTINCTIVE.fullmatch(word)]
        forms = {form for secret in secrets for form in (secret, quote_from_bytes(secret, "").encode())}
        self._secrets = sorted((form for form in forms if form not in start.encode()), key=len, reverse=True)

    def __bool__(self) -> bool:
        return bool(self._headers)

    def headers_for(self, origin: str) -> dict[str, str]:
        return self._headers if origin in self._origins else {}

    def hide_in(self, data: bytes) -> bytes:
        """Sites repeat session ids and keys in their pages and redirects."""
        for secret in self._secrets:
            data = data.replace(secret, HIDDEN.encode())
        return data


def _values_in(header: bytes) -> list[bytes]:
    """The token in "Bearer x", and the values in "a=x; b=y"."""
    return [re.sub(rb"^[^=]+=(?=[^=])", b"", word).strip(b'"') for word in re.split(rb"[;,\s]+", header)]
