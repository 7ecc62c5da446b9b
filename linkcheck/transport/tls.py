"""TLS that accepts what browsers accept."""

import ssl
from functools import cache

import certifi

_OP_LEGACY_SERVER_CONNECT = 0x4  # named in `ssl` from Python 3.12 on


@cache
def browser_like_context() -> ssl.SSLContext:
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())  # some Python builds find no system certificates
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    context.options |= _OP_LEGACY_SERVER_CONNECT
    # Browsers still offer RSA key exchange, which Python drops, and no longer DHE, whose keys are often weak.
    context.set_ciphers("ECDHE+AESGCM:ECDHE+CHACHA20:ECDHE+AES:kRSA+AES:!aNULL:!PSK:@SECLEVEL=1")
    context.set_alpn_protocols(["http/1.1"])
    return context
