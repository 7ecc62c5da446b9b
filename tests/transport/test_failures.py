import datetime
import socket
import ssl

import pytest
import trustme
from hypothesis import given
from hypothesis import strategies as st

from linkcheck.transport import sloppy_http
from tests.support.web import anchors, free_port


def test_failures_are_told_apart_by_cause(web, scan):
    expected = {
        "http://unregistered.test/": ("dns", "confirmed"),
        f"http://{'x' * 70}.example/": ("dns", "confirmed"),
        "https://a..localhost/": ("dns", "confirmed"),
        "http://servfail.test/": ("dns", "temporary"),
        f"http://closed.test:{free_port()}/": ("connection", "temporary"),
        web.serve("reset/", raw=b""): ("connection", "temporary"),
        web.serve("garbage/", raw=b"\0\1\2 and so on\r\n\r\n"): ("connection", "temporary"),
        web.serve("mute/", delay=60): ("timeout", "temporary"),
        web.url("plain/").replace("http:", "https:"): ("tls", "probable"),
    }
    web.page("/", *expected, web.page("other/"))

    rows = scan(timeout=2).rows

    assert {url: (row["reason"], row["certainty"]) for url, row in rows.items()} == expected
    assert web.methods("mute/") == ["HEAD", "GET", "GET"]


def test_certificates_are_verified(web, make_web, scan):
    authority, past = trustme.CA(), datetime.datetime(2020, 1, 1)

    def served_with(certificate, host="secure"):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        certificate.configure_cert(context)
        return make_web(tls=context).page(f"{host}/")

    expected = {
        served_with(authority.issue_cert("secure.test", not_after=past)): "broken_links",
        served_with(authority.issue_cert("another.test")): "broken_links",
        served_with(trustme.CA().issue_cert("secure.test")): "check_by_hand",
        served_with(authority.issue_cert("*.wild.test"), "a_b.wild"): "check_by_hand",
    }
    web.page("/", *expected, served_with(authority.issue_cert("secure.test")))
    authority.cert_pem.write_to_path(scan.folder / "ca.pem")
    scan.env["SSL_CERT_FILE"] = str(scan.folder / "ca.pem")

    result = scan()

    assert {url: row["list"] for url, row in result.rows.items()} == expected
    assert set(result.reasons.values()) == {"tls"}


SLOPPY = [
    b"HTTP/1.1 200 OK\r\nno colon here\r\n%s\r\n%s",
    b"HTTP/1.1 200 OK\r\nBad Name: x\r\nX-Control: a\x01b\r\n%s\r\n%s",
    b"HTTP/1.1 200 OK\r\nContent-Length: 28\r\nContent-Length: 28\r\n%s\r\n%s",
    b"HTTP/1.1 200 OK\r\nContent-Length: 28\r\n%s\r\n%sand more than was announced",
    b"HTTP/1.1 200 OK\r\nContent-Length: unknown\r\n%s\r\n%s",
    b"HTTP/1.1 200 OK\r\nContent-Length: 3\r\nTransfer-Encoding: chunked\r\n%s\r\n1c\r\n%s\r\n0\r\n\r\n",
    b"\r\n\r\nHTTP/1.1 200 OK\r\nno colon\r\n%s\r\n%s",
    b"\r\nhttp/1.0 200\n%s\n%s",
    b"HTTP/1.1 103 Early Hints\r\n\r\nHTTP/1.1 200 OK\r\nno colon\r\n%s\r\n%s",
    b"HTTP/1.1 200 OK\r\nPolicy: " + b"a" * 100_000 + b"\r\n" + b"X: y\r\n" * 500 + b"%s\r\n%s",
]


def test_sloppy_answers_that_browsers_open_are_read(web, scan):
    links = []
    for n, template in enumerate(SLOPPY):
        raw = template % (b"Content-Type: text/html\r\n", anchors(f"/gone-{n}").ljust(28).encode())
        links += [web.serve(f"/{n}", raw=raw), web.serve(f"h{n}/", raw=raw)]
    web.page("/", *links)

    assert scan().reasons == {web.url(f"/gone-{n}"): "not_found" for n in range(len(SLOPPY))}


@given(
    st.lists(st.sampled_from([b"\r\n", b"\n", b":", b" ", b"Content-Length", b"7"]) | st.binary(max_size=4))
)
def test_a_mended_head_is_well_formed(pieces):
    first, *fields = sloppy_http.repair(b"HTTP/1.1 404 x\r\n" + b"".join(pieces))[:-4].split(b"\r\n")

    assert first.startswith(b"HTTP/1.1 404")
    assert all(b" " not in field.split(b":")[0] and b"\n" not in field for field in fields)
    assert sum(field.startswith(b"content-length:") for field in fields) <= 1


@pytest.fixture
def silent_port():
    """A listener whose queue is full, so that further connections get no answer at all."""
    with (
        socket.create_server(("127.0.0.1", 0), backlog=0) as server,
        socket.create_connection(server.getsockname()),
    ):
        yield server.getsockname()[1]


def test_an_origin_that_accepts_no_connection_is_given_up(web, scan, silent_port):
    links = [f"http://silent.test:{silent_port}/{n}" for n in range(100)]
    web.page("/", *links)

    result = scan(timeout=1)

    assert result.reasons == dict.fromkeys(links, "timeout")
    assert result.report["stats"]["requests"] < 20
