"""Keeps a scanned site from steering the scanner into a private network."""

from collections.abc import Iterable
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from linkcheck.core import urls
from linkcheck.options import IpRange

_NAT64 = ip_network("64:ff9b::/96")
# Not every supported Python knows that these are not public.
_ALSO_PRIVATE = [ip_network(text) for text in ("192.0.0.0/24", "64:ff9b:1::/48", "fec0::/10", "::/96")]


class Guard:
    def __init__(self, typed_start: str | None, allowed: Iterable[IpRange]) -> None:
        self._typed_site = typed_start and urls.site_of(typed_start)
        self._allowed = tuple(allowed)

    def permitted(self, origin: urls.Parts, ips: list[str]) -> list[str]:
        """Those of the origin's IP addresses that may be connected to."""
        if urls.site_of(f"{origin.origin}/") == self._typed_site:
            return ips
        return [ip for ip in ips if self._permits(_unwrapped(ip_address(ip)))]

    def _permits(self, ip: IPv4Address | IPv6Address) -> bool:
        return any(ip in network for network in self._allowed) or is_public(str(ip))


def is_public(text: str) -> bool:
    ip = _unwrapped(ip_address(text))
    return ip.is_global and not ip.is_multicast and not any(ip in network for network in _ALSO_PRIVATE)


def _unwrapped(ip: IPv4Address | IPv6Address) -> IPv4Address | IPv6Address:
    """The IPv4 address that an IPv6 address stands for, if it does."""
    if isinstance(ip, IPv4Address):
        return ip
    if ip in _NAT64:
        return IPv4Address(ip.packed[-4:])
    return ip.ipv4_mapped or ip.sixtofour or ip
