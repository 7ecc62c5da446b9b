"""Encrypts stored secrets, and sets the Content-Security-Policy against a scanned site's scripts."""

import hashlib
from base64 import urlsafe_b64encode
from collections.abc import Callable

from cryptography.fernet import Fernet, InvalidToken, MultiFernet
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import salted_hmac

from linkcheck.core.errors import ScanError

View = Callable[[HttpRequest], HttpResponse]
# The OpenAPI page needs the inline styles and images.
_POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)


def content_security_policy(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", _POLICY)
        return response

    return middleware


def seal(secret: str) -> str:
    return _cipher().encrypt(secret.encode()).decode() if secret else ""


def unseal(sealed: str) -> str:
    """Decrypts a stored secret. Raises ScanError."""
    try:
        return _cipher().decrypt(sealed).decode() if sealed else ""
    except InvalidToken:
        raise ScanError("A stored secret was saved under another secret key: enter it again.") from None


def digest(text: str) -> str:
    """An unsalted SHA-256: for tokens, which are too long to guess, and URLs too long to index."""
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


def _cipher() -> MultiFernet:
    keys = (
        salted_hmac("linkcheck.secrets", "", secret, algorithm="sha256").digest()
        for secret in (settings.SECRET_KEY, *settings.SECRET_KEY_FALLBACKS)
    )
    return MultiFernet([Fernet(urlsafe_b64encode(key)) for key in keys])
