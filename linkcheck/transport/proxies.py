"""Proxies, from the environment."""

import urllib.request

from yarl import URL

from linkcheck.core import urls
from linkcheck.core.errors import ScanError


class Proxies:
    def __init__(self) -> None:
        settings = urllib.request.getproxies()
        self._by_scheme = {
            scheme: _parse(text)
            for scheme in ("http", "https")
            if (text := settings.get(scheme) or settings.get("all"))
        }

    def for_origin(self, origin: urls.Parts) -> URL | None:
        proxy = self._by_scheme.get(origin.scheme)
        if (
            proxy is None
            or urls.is_this_machine(origin.host)
            or urllib.request.proxy_bypass(origin.authority)
        ):
            return None
        return proxy


def _parse(text: str) -> URL:
    try:
        proxy = URL(text if "://" in text else f"http://{text}")
    except ValueError:
        proxy = URL()
    if proxy.scheme not in ("http", "https") or not proxy.host:
        raise ScanError(
            "The proxy in the environment (http_proxy, https_proxy or all_proxy) must be an http or https "
            "address, such as http://proxy.example.com:3128."
        )
    return proxy
