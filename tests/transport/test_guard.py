import base64

import pytest

from linkcheck.core import urls
from linkcheck.transport.guard import Guard
from tests.support.web import free_port, moved


@pytest.mark.parametrize(
    ("ip", "public"),
    [
        ("93.184.216.34", True),
        ("2606:4700::1111", True),
        ("64:ff9b::5db8:d822", True),
        *(
            (ip, False)
            for ip in ("10.0.0.1", "169.254.1.1", "100.64.0.1", "0.0.0.0", "224.0.0.1", "192.0.0.192")
        ),
        *(
            (ip, False)
            for ip in ("::1", "fd00::1", "::ffff:10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::", "::a00:1")
        ),
    ],
)
def test_only_public_addresses_pass(ip, public):
    guard = Guard("https://example.com/", [])
    assert guard.permitted(urls.parts_of("https://example.org/"), [ip]) == [ip] * public


def test_private_addresses_are_not_requested_on_any_hop(web, make_web, scan):
    inside = make_web()
    links = [
        inside.page("other/a"),
        inside.page("/same-host-other-port"),
        f"http://127.0.0.1:{inside.port}/b",
        f"http://localhost:{inside.port}/c",
        web.serve("/hop", moved(inside.page("other/d"))),
        web.serve("/hop-with-cookie", moved(inside.page("other/e"), Set_Cookie="a=1")),
    ]
    web.page("/", *links)

    assert scan(allow_networks=None).reasons == dict.fromkeys(links, "private_address")
    assert inside.visits == []


def test_a_start_cannot_redirect_into_a_private_network(web, scan):
    web.serve("/", moved(web.page("other/")))

    assert "private network address" in scan.refused(allow_networks=None)
    assert web.visits_to("other") == []


def test_the_proxy_comes_from_the_environment(web, make_web, scan):
    proxy = make_web()
    proxy.page("http://unregistered.test/known-to-the-proxy")
    private = web.url("intranet/")
    web.page("/", "http://unregistered.test/known-to-the-proxy", "http://unregistered.test/gone", private)
    scan.env |= {"http_proxy": f"http://me:pw@127.0.0.1:{proxy.port}", "no_proxy": "site.test"}

    assert scan().reasons == {"http://unregistered.test/gone": "not_found", private: "private_address"}
    logins = {visit.headers["proxy-authorization"] for visit in proxy.visits}
    assert logins == {f"Basic {base64.b64encode(b'me:pw').decode()}"}
    assert proxy.visits_to("site") == []


def test_a_dead_proxy_is_named(scan):
    scan.env["http_proxy"] = f"127.0.0.1:{free_port()}"

    assert "the proxy cannot be reached" in scan.refused()
