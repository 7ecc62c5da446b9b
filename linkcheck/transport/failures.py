"""Tells failures apart by their cause."""

import errno
import ssl

import aiohttp

from linkcheck.core.facts import Fault
from linkcheck.transport.request_state import DownloadError

# OpenSSL's X509_V_ERR codes. With any other, such as an unknown issuer, a browser may still succeed.
_CERTIFICATE_FAULTS = {
    9: Fault.TLS_EXPIRED,
    10: Fault.TLS_EXPIRED,
    18: Fault.TLS_SELF_SIGNED,
    62: Fault.TLS_WRONG_HOST,
    64: Fault.TLS_WRONG_HOST,
}
_NO_ISSUER = (20, 21)
_OUR_OWN = {errno.EMFILE, errno.ENFILE, errno.ENOBUFS, errno.ENOMEM, errno.ENETDOWN}
# This machine has no route, as with an IPv6-only site seen from an IPv4-only network.
_NO_ROUTE = {errno.ENETUNREACH, errno.EADDRNOTAVAIL, errno.EAFNOSUPPORT}


def explain(error: aiohttp.ClientError | OSError, host: str, proxied: bool) -> DownloadError:
    """Why no answer's headers arrived."""
    if isinstance(error, aiohttp.ClientHttpProxyError):
        return proxy_error(error.status)
    if isinstance(error, aiohttp.ClientConnectorCertificateError):
        return _certificate(error.certificate_error, host)
    if isinstance(error, aiohttp.ClientProxyConnectionError) or (
        proxied and isinstance(error, aiohttp.ClientConnectorDNSError)
    ):
        return DownloadError(Fault.OUR_NETWORK, "the proxy cannot be reached")
    if isinstance(error, aiohttp.ClientConnectorError):
        return _connecting(error.os_error)
    if isinstance(error, aiohttp.ClientResponseError | aiohttp.ClientPayloadError):
        return DownloadError(Fault.NOT_HTTP)
    if isinstance(error, aiohttp.InvalidURL):
        return DownloadError(Fault.INVALID_URL)
    if "CERTIFICATE_REQUIRED" in str(error):
        return DownloadError(Fault.TLS_UNVERIFIED, "the server asks for a client certificate")
    return DownloadError(Fault.RESET)


def lacks_an_issuer(error: aiohttp.ClientConnectorCertificateError) -> bool:
    """Whether the server's chain ends before it reaches a root."""
    return getattr(error.certificate_error, "verify_code", 0) in _NO_ISSUER


def proxy_error(status: int) -> DownloadError:
    if status == 407:
        return DownloadError(Fault.OUR_NETWORK, "the proxy wants a valid user name and password")
    if status >= 500:
        return DownloadError(Fault.UNREACHABLE)
    return DownloadError(Fault.PROXY_REFUSED, str(status))


def _certificate(error: Exception, host: str) -> DownloadError:
    fault = _CERTIFICATE_FAULTS.get(getattr(error, "verify_code", 0), Fault.TLS_UNVERIFIED)
    if fault is Fault.TLS_WRONG_HOST and "_" in host:
        # Browsers let a wildcard match a name with an underscore; OpenSSL does not.
        return DownloadError(Fault.TLS_UNVERIFIED, "the host name has an underscore")
    return DownloadError(fault, getattr(error, "verify_message", ""))


def _connecting(error: OSError) -> DownloadError:
    if isinstance(error, ssl.SSLEOFError):
        return DownloadError(Fault.RESET)
    if isinstance(error, ssl.SSLError):
        return DownloadError(Fault.TLS_HANDSHAKE, (error.reason or "unknown cause").replace("_", " ").lower())
    if error.errno in _OUR_OWN:
        return DownloadError(Fault.OUR_NETWORK, errno.errorcode[error.errno])
    if error.errno in _NO_ROUTE:
        return DownloadError(Fault.OUR_NETWORK, "it has no route to the host")
    if isinstance(error, ConnectionResetError | ConnectionAbortedError | BrokenPipeError):
        return DownloadError(Fault.RESET)
    return DownloadError(Fault.UNREACHABLE if error.errno == errno.EHOSTUNREACH else Fault.REFUSED)
