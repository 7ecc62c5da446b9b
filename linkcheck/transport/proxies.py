"""Proxies, from the environment."""

import urllib.request
from functools import lru_cache

from yarl import URL

from linkcheck.core import urls
from linkcheck.core.errors import ScanError


class Proxies:
    def __init__(self) -> None:
        self._settings = urllib.request.getproxies()
        self.for_origin = lru_cache(maxsize=4096)(self._for_origin)

    def _for_origin(self, origin: urls.Parts) -> URL | None:
        """Raises ScanError."""
        proxy = self._settings.get(origin.scheme) or self._settings.get("all")
        if not proxy or urls.is_this_machine(origin.host) or urllib.request.proxy_bypass(origin.authority):
            return None
        return parse_proxy(proxy, "The proxy in the environment (http_proxy, https_proxy or all_proxy)")


def parse_proxy(text: str, given_in: str) -> URL:
    """Raises ScanError."""
    try:
        proxy = URL(text if "://" in text else f"http://{text}")
    except ValueError:
        proxy = URL()
    if proxy.scheme not in ("http", "https") or not proxy.host:
        raise ScanError(
            f"{given_in} must be an http or https address, such as http://proxy.example.com:3128."
        )
    return proxy
