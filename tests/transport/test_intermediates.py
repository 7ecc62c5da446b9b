import ssl
from datetime import UTC, datetime, timedelta

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat, pkcs7
from cryptography.x509.oid import AuthorityInformationAccessOID, NameOID

from tests.support.web import moved


class Certificate:
    """A server's if its name is a host's, and else an authority's. `issuer_at` is its AIA address."""

    def __init__(self, name, issuer=None, issuer_at=None, days=30):
        self.key = ec.generate_private_key(ec.SECP256R1())
        self.name = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, name)])
        issuer, now, is_a_host = issuer or self, datetime.now(UTC), name.endswith(".test")
        dates = (now - timedelta(days=9), now + timedelta(days=days))
        builder = x509.CertificateBuilder(
            issuer.name, self.name, self.key.public_key(), x509.random_serial_number(), *dates
        )
        builder = builder.add_extension(x509.BasicConstraints(not is_a_host, None), True)
        if is_a_host:
            builder = builder.add_extension(x509.SubjectAlternativeName([x509.DNSName(name)]), False)
        if issuer_at:
            access = x509.AccessDescription(
                AuthorityInformationAccessOID.CA_ISSUERS, x509.UniformResourceIdentifier(issuer_at)
            )
            builder = builder.add_extension(x509.AuthorityInformationAccess([access]), False)
        self.signed = builder.sign(issuer.key, hashes.SHA256())
        self.der, self.pem = self.signed.public_bytes(Encoding.DER), self.signed.public_bytes(Encoding.PEM)


@pytest.fixture
def root(scan):
    root = Certificate("Root")
    scan.write({"root.pem": root.pem})
    scan.env["SSL_CERT_FILE"] = str(scan.folder / "root.pem")
    return root


@pytest.fixture
def publish(web):
    return lambda name, body: web.serve(f"ca/{name}", body=body, type="application/pkix-cert")


@pytest.fixture
def server(make_web, tmp_path):
    """Makes a server for secure.test that sends only its own certificate."""

    def make(issuer, issuer_at, name="secure.test", days=30):
        leaf, context = Certificate(name, issuer, issuer_at, days), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        key = leaf.key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
        (tmp_path / "leaf.pem").write_bytes(leaf.pem + key)
        context.load_cert_chain(tmp_path / "leaf.pem")
        return make_web(tls=context)

    return make


def test_a_site_that_omits_it_is_scanned_with_one_download_and_no_credentials(
    web, scan, root, publish, server
):
    middle = Certificate("Middle", root)
    url = publish("middle", middle.der)
    site, other = server(middle, url), server(middle, url)
    start = site.page("secure/", "/gone", *(other.page(f"secure/{n}") for n in range(5)))

    result = scan(start=start, header="Cookie: session=abcdefgh")

    assert result.reasons == {site.url("secure/gone"): "not_found"}
    (visit,) = web.visits_to("ca")
    assert "cookie" not in visit.headers


def test_every_format_redirects_and_two_missing_levels(web, scan, root, publish, server):
    upper = Certificate("Upper", root)
    lower = Certificate("Lower", upper, publish("upper", upper.der))
    servers = [
        server(upper, publish("pem", upper.pem)),
        server(
            lower, publish("p7c", pkcs7.serialize_certificates([upper.signed, lower.signed], Encoding.DER))
        ),
        server(lower, web.serve("ca/old", moved(publish("lower", lower.der)))),
    ]
    web.page("/", *(each.page("secure/") for each in servers))

    assert scan().rows == {}
    assert all(each.visits for each in servers)


def test_what_is_fetched_is_never_trusted_for_itself(web, scan, root, publish, server):
    middle, stranger, expired = (
        Certificate("Middle", root),
        Certificate("Stranger"),
        Certificate("Old", root, days=-1),
    )
    below_stranger = Certificate("Below", stranger, publish("stranger", stranger.der))
    namesake, forged = Certificate("Middle"), Certificate("Forged", Certificate("Root"))
    no_authority = Certificate("plain.test", root)
    sound = publish("middle", middle.der)
    expected = {
        server(middle, sound, days=-1): "has expired",
        server(middle, sound, name="another.test"): "for another host",
        server(stranger, web.url("ca/stranger")): "could not be verified",
        server(below_stranger, publish("below", below_stranger.der)): "could not be verified",
        server(namesake, sound): "could not be verified",
        server(namesake, publish("both", namesake.pem + middle.pem)): "could not be verified",
        server(forged, publish("forged", forged.der)): "could not be verified",
        server(expired, publish("expired", expired.der)): "could not be verified",
        server(no_authority, publish("plain", no_authority.der)): "could not be verified",
    }
    web.page("/", *(each.page("secure/") for each in expected))

    rows = scan().rows

    for each, words in expected.items():
        assert words in rows[each.url("secure/")]["message"]
        assert not each.visits


def test_downloads_keep_to_their_limits(web, scan, root, publish, server):
    middle = Certificate("Middle", root)
    endless, url = Certificate("Level 0"), None
    for level in range(1, 9):
        url = publish(f"level/{level}", endless.der)
        endless = Certificate(f"Level {level}", endless, url)
    addresses = [
        publish("large", middle.pem + b"\n" * 70_000),
        publish("junk", b"\x30\x82junk"),
        publish("excluded", middle.der),
        web.serve("ca/slow", body=middle.der, delay=20),
        web.serve("ca/loop", moved("/loop")),
        web.url("ca/missing"),
        "ldap://ca.test/middle",
        url,
    ]
    links = [server(middle, address).page("secure/") for address in addresses]
    web.page("/", *links)

    result = scan(timeout=2, exclude="excluded")

    assert {url: row["list"] for url, row in result.rows.items()} == dict.fromkeys(links, "check_by_hand")
    assert sum("/level/" in visit.url for visit in web.visits) == 5


def test_the_guard_applies_to_the_issuers_address(web, scan, root, publish, server):
    middle = Certificate("Middle", root)
    start = server(middle, publish("middle", middle.der)).page("secure/")

    assert "could not be verified" in scan.refused(start=start, allow_networks=None)
    assert web.visits == []
