"""Reads certificates, and verifies fetched ones against the trusted roots."""

import ssl
import warnings
from collections.abc import Sequence
from contextlib import suppress
from functools import cache

import certifi
from cryptography import x509
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.serialization import Encoding, pkcs7
from cryptography.x509.oid import AuthorityInformationAccessOID
from OpenSSL import crypto

_MOST_IN_A_FILE = 20
_MALFORMED = (
    ValueError,
    UnsupportedAlgorithm,
    x509.InvalidVersion,
    x509.DuplicateExtension,
    x509.UnsupportedGeneralNameType,
)


def parse(data: bytes) -> list[x509.Certificate]:
    """The certificates in a DER, PEM or PKCS #7 file. Authorities publish all three."""
    for load in (
        lambda der: [x509.load_der_x509_certificate(der)],
        x509.load_pem_x509_certificates,
        pkcs7.load_der_pkcs7_certificates,
        pkcs7.load_pem_pkcs7_certificates,
    ):
        with suppress(*_MALFORMED), warnings.catch_warnings(action="ignore"):
            return load(data)[:_MOST_IN_A_FILE]
    return []


def issuer_urls(certificate: x509.Certificate) -> list[str]:
    """Where its Authority Information Access extension says that its issuer's certificate is."""
    try:
        access = certificate.extensions.get_extension_for_class(x509.AuthorityInformationAccess).value
    except (x509.ExtensionNotFound, *_MALFORMED):
        return []
    return [
        each.access_location.value
        for each in access
        if each.access_method == AuthorityInformationAccessOID.CA_ISSUERS
        and isinstance(each.access_location, x509.UniformResourceIdentifier)
    ]


def trusted_issuers(leaf: x509.Certificate, fetched: Sequence[x509.Certificate]) -> bytes:
    """The chain from the leaf's issuer to a trusted root, in DER. Empty if `fetched` holds none.

    The leaf itself is left to the handshake, which tells what is wrong with it.
    """
    for candidate in fetched:
        with suppress(crypto.X509StoreContextError, crypto.Error, *_MALFORMED):
            if candidate.subject == leaf.issuer:
                untrusted = [crypto.X509.from_cryptography(each) for each in fetched]
                check = crypto.X509StoreContext(_roots(), crypto.X509.from_cryptography(candidate), untrusted)
                chain = check.get_verified_chain()
                return b"".join(each.to_cryptography().public_bytes(Encoding.DER) for each in chain[:-1])
    return b""


@cache
def _roots() -> crypto.X509Store:
    """The roots that tls.py trusts."""
    store, system = crypto.X509Store(), ssl.get_default_verify_paths()
    store.load_locations(certifi.where(), system.capath)
    if system.cafile:
        with suppress(crypto.Error):  # Python ignores a bad file too
            store.load_locations(system.cafile)
    return store
