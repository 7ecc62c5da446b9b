"""The user's secrets: where they may go, and keeping them out of all that is stored."""

import re
from base64 import b64encode
from collections.abc import Iterable
from urllib.parse import unquote

from linkcheck.core import urls
from linkcheck.signin.tokens import HIDDEN, PARAMETER, Strictness, Token, tokens_in

# A plain word, such as "staging", is left alone: hiding it would damage the site's addresses.
_DISTINCTIVE = re.compile(r"(?=.*\d)(?=.*\D).{7,}|.{16,}")
_SECRET_PARAMETER = re.compile(
    r"token|secret|passw|pwd|credential|signature|session|sessid|auth(?!ors?$)|(api|access|rl|resource)key"
    r"|(^|[-_])key$|^(sig|sid|code|jwt|pass|otp|ticket)$",
    re.IGNORECASE,
)


def holds_a_secret(url: str, shortest: int = 0) -> bool:
    """Whether the URL, or one nested in it, seems to hold a secret.

    Parameters with a value shorter than `shortest` do not count.
    """
    target = unquote(unquote(urls.target_of(url)))
    names = re.findall(rf"[?&;]([^?&;=]+)=(?=[^&;]{{{shortest}}})", target)
    has_login = re.search(r"//[^/?#&]*@", target)
    return HIDDEN in url or bool(has_login) or any(map(_SECRET_PARAMETER.search, names))


def split_secrets(start: str) -> tuple[str, tuple[Token, ...]]:
    """The address with its secret parameters hidden, and those parameters."""
    tokens, secrets = tokens_in(start, Strictness.BESIDE_OTHERS), []

    def hide(parameter: re.Match[str]) -> str:
        token = Token(*parameter.groups())
        is_a_secret = token in tokens or (_SECRET_PARAMETER.search(token.name) and len(token.value) >= 7)
        if token.value == HIDDEN or not is_a_secret:
            return parameter[0]
        secrets.append(token)
        return f"{token.name}={HIDDEN}"

    return PARAMETER.sub(hide, start), tuple(secrets)


def with_secrets(url: str, secrets: Iterable[Token]) -> str:
    """Undoes `split_secrets`."""
    values = dict(secrets)

    def reveal(parameter: re.Match[str]) -> str:
        name, value = parameter.groups()
        return f"{name}={values.get(name, value) if value == HIDDEN else value}"

    return PARAMETER.sub(reveal, url)


class Credentials:
    def __init__(
        self,
        start: str,
        login: bytes = b"",
        headers: Iterable[tuple[str, str]] = (),
        parameters: tuple[Token, ...] = (),
    ) -> None:
        """`parameters` are the secret parameters of the start URL."""
        self._parameters = parameters
        self._headers: dict[str, str] = {}
        for name, value in headers:
            known, separator = self._headers.get(name), "; " if name == "Cookie" else ", "
            self._headers[name] = f"{known}{separator}{value}" if known else value
        if login:
            self._headers.setdefault("Authorization", f"Basic {b64encode(login).decode()}")
        typed = urls.parts_of(start)
        self._origins = (typed.origin, f"https://{typed.authority}")

        words = [word for value in self._headers.values() for word in _values_in(value)]
        in_the_query = [spelling for _, value in parameters for spelling in (value, unquote(value))]
        words += in_the_query
        words.append(login.partition(b":")[2].decode(errors="replace"))
        secrets = {word.rstrip("=") for word in words if _DISTINCTIVE.fullmatch(word) and word not in start}
        # A short value, as in ?session=spring2024, may also be the name of one of the site's folders.
        spellings = (
            (r"(?<![/_-])" if secret in in_the_query and len(secret) < 16 else "") + _in_any_spelling(secret)
            for secret in sorted(filter(None, secrets), key=len, reverse=True)
        )
        self._secret = re.compile("|".join(spellings)) if secrets else None

    def __bool__(self) -> bool:
        return bool(self._headers or self._parameters)

    def headers_for(self, origin: str) -> dict[str, str]:
        return self._headers if origin in self._origins else {}

    def reveal(self, url: str) -> str:
        """The URL to send, with the start's secret parameters restored where its own site repeats them."""
        return with_secrets(url, self._parameters_for(url)) if self._parameters else url

    def without_parameters(self, url: str) -> str:
        """The URL without the parameters that `reveal` would fill in."""
        place, _, query = url.partition("?")
        filled = {f"{name}={HIDDEN}" for name, _ in self._parameters_for(url)}
        return f"{place}?{'&'.join(pair for pair in query.split('&') if pair not in filled)}".removesuffix(
            "?"
        )

    def _parameters_for(self, url: str) -> tuple[Token, ...]:
        origins = [origin.replace("://www.", "://") for origin in (urls.origin_of(url), *self._origins)]
        return self._parameters if origins[0] in origins[1:] else ()

    def hide(self, text: str) -> str:
        """Masks the secrets in a text. Sites repeat session ids and keys in their links and redirects."""
        return self._secret.sub(HIDDEN, text) if self._secret else text


def _values_in(header: str) -> list[str]:
    """The token in "Bearer x", and the values in "a=x; b=y"."""
    return [re.sub(r"^[^=]+=(?=[^=])", "", word).strip('"') for word in re.split(r"[;,\s]+", header)]


def _in_any_spelling(secret: str) -> str:
    """A pattern for the secret, with any character percent-escaped any number of times."""

    def either_way(char: str) -> str:
        escaped = "".join(f"%(?:25)*(?i:{byte:02x})" for byte in char.encode())
        return f"(?:{re.escape(char)}|{escaped}{'|[+]' if char == ' ' else ''})"

    return "".join(map(either_way, secret))
