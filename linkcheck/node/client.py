"""HTTP client for the application, which retries while the application is down."""

import logging
import secrets
import time
from base64 import b64decode
from collections.abc import Iterator
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

from linkcheck import __version__
from linkcheck.core.errors import ScanError
from linkcheck.node import wire

_RETRY_SECONDS = 6 * 3600
_CLAIM_RETRY_SECONDS = 60  # nothing is lost if this fails
_TIMEOUT_SECONDS = 60
_TRANSIENT_STATUSES = (404, 408, 429)  # a proxy may answer so for an application that is down

logger = logging.getLogger("linkcheck")


class LeaseLostError(ScanError):
    """The application accepts nothing more from this job."""


class Client:
    def __init__(self, lease_url: str) -> None:
        self._url = lease_url
        # Scrapyd logs the lease's URL, so that works for one claim only. This token is never logged.
        self._token = secrets.token_urlsafe(32)
        self._opener = build_opener(ProxyHandler({}))  # a proxy in the environment is for the scan

    def claim(self) -> dict[str, Any]:
        """Claims the lease, and returns the job's options."""
        return dict(self.ask("claim", wire.pack({"version": __version__}), _CLAIM_RETRY_SECONDS))

    def stored_batches(self) -> Iterator[Any]:
        """Downloads the batches from which the site's store is rebuilt."""
        last = 0
        while batches := self.ask(f"store/{last}"):
            yield from (wire.unpack(b64decode(packed)) for _, packed in batches)
            last = batches[-1][0]

    def ask(self, path: str, body: bytes | None = None, retry_seconds: float = _RETRY_SECONDS) -> Any:
        """Sends a request, retrying transient failures. Raises LeaseLostError."""
        headers = {"Authorization": f"Bearer {self._token}", "Content-Type": "application/octet-stream"}
        began, pause = time.monotonic(), 0.25
        while True:
            try:
                with self._opener.open(
                    Request(self._url + path, body, headers), timeout=_TIMEOUT_SECONDS
                ) as reply:
                    return wire.unpack(reply.read())
            except (OSError, HTTPException) as error:
                if (
                    isinstance(error, HTTPError)
                    and error.code < 500
                    and error.code not in _TRANSIENT_STATUSES
                ):
                    raise LeaseLostError(f"The application has ended this job ({error}).") from None
                if time.monotonic() - began > retry_seconds:
                    raise LeaseLostError(f"The application cannot be reached ({error}).") from None
                if pause < 1:
                    logger.warning("The application cannot be reached (%s): trying again.", error)
            time.sleep(pause)
            pause = min(2 * pause, 4)
