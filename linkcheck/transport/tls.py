"""TLS that accepts what browsers accept."""

import ssl
from functools import cache

import certifi

_OP_LEGACY_SERVER_CONNECT = 0x4  # named in `ssl` from Python 3.12 on


@cache
def browser_like_context() -> ssl.SSLContext:
    return _new_context()


def context_with(intermediates: bytes) -> ssl.SSLContext:
    """A context that can complete a chain with these DER certificates. They must lead to a trusted root."""
    context = _new_context()
    context.verify_flags &= ~ssl.VERIFY_X509_PARTIAL_CHAIN  # or a chain could end at one of them
    context.load_verify_locations(cadata=intermediates)
    return context


@cache
def unverified_context() -> ssl.SSLContext:
    """Only for seeing a server's certificate. No request may be sent with it."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    return _like_a_browser(context)


def _new_context() -> ssl.SSLContext:
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())  # some Python builds find no system certificates
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    return _like_a_browser(context)


def _like_a_browser(context: ssl.SSLContext) -> ssl.SSLContext:
    context.options |= _OP_LEGACY_SERVER_CONNECT
    # Browsers still offer RSA key exchange, which Python drops, and no longer DHE, whose keys are often weak.
    context.set_ciphers("ECDHE+AESGCM:ECDHE+CHACHA20:ECDHE+AES:kRSA+AES:!aNULL:!PSK:@SECLEVEL=1")
    context.set_alpn_protocols(["http/1.1"])
    return context
