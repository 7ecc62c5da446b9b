"""Addresses that can never work."""

import pytest

from linkcheck.core.schemes import Flaw, flaw_of
from tests.support.name_server import HAS_MX, NO_RECORDS, SERVFAIL

FLAWS = {
    Flaw.LOCAL_FILE: ["file:///a.pdf", "FILE://server/a", "C:\\a.pdf", "d:/a", "C:%5Ca"],
    Flaw.MISTYPED_SCHEME: ["htps://a.test", "ttp://a.test", "httsp://a", "httpshttps://a", "malto:a@b.test"],
    Flaw.NO_SCHEME: ["a.test:8080/x", "localhost:3000"],
    Flaw.MALFORMED_MAIL: [
        "mailto:info",
        "mailto:a@b,test",
        "mailto:a@b.test.",
        "mailto:a@@b.test",
        "mailto:a@b",
    ],
    None: [
        *(
            "tel:+1555",
            "tel:5550100",
            "ftp://a",
            "ftps://a",
            "sftp://a",
            "rtsp://a",
            "hxxp://a",
            "slack://open",
        ),
        *("javascript:void(0)", "data:,", "about:blank", "com.example.app:/done", "x:y", "mail:inbox"),
        *(
            "mailto:",
            "mailto:?to=a",
            "mailto:a%40b.test",
            "MAILTO: a@b.test; c@d.test,",
            "mailto:a@bücher.test",
        ),
        *("mailto:Ann%20Lee%20<a@b.test>", 'mailto:"Lee, Ann" <a@b.test>', "mailto:a(at)b.test"),
        *("mailto:root@localhost", "mailto:a@[192.0.2.1]", "mailto:o'neil+x@b.test?body=a,b"),
    ],
}


@pytest.mark.parametrize("flaw", FLAWS)
def test_flaws(flaw):
    assert {link: flaw_of(link) for link in FLAWS[flaw]} == dict.fromkeys(FLAWS[flaw], flaw)


def test_rows_can_be_excluded_or_known(web, scan):
    dead = ["htps://nowhere.test/a b", "file:///a.pdf", "C:\\a.pdf", "mailto:info"]
    unmet = '<link rel=canonical href="file:///usr/share/doc/index.html">'
    web.page("/", *dead, "tel:1", "file://server/share", html=f'{unmet}<img src="file:///a.png">')

    result = scan(exclude="^file://server/", external="false", baseline="known.toml", update_baseline="true")

    assert result.reasons == dict.fromkeys([*dead, "file:///a.png"], "invalid_url")
    assert result.rows["file:///a.png"]["list"] == "broken_images"
    assert result.not_checked == {"file://server/share": "excluded"}
    again = scan(exclude="^file://server/", external="false", baseline="known.toml")
    assert [row["fails"] for row in again.rows.values()] == [False] * 5


def test_only_nxdomain_proves_that_a_mail_domain_is_missing(web, scan, name_server):
    name_server.names |= {"mx.example": HAS_MX, "bare.example": NO_RECORDS, "failing.example": SERVFAIL}
    fine = [f"mailto:a@{name}" for name in ("mx.example", "bare.example", "failing.example", "in-hosts.test")]
    web.page("/", *fine, "mailto:a@gone.example?subject=1", "/b", "mailto:a@mx.example,b@gone.example")
    web.page("/b", "mailto:a@gone.example?subject=2")

    result = scan()

    assert result.reasons.keys() == {"mailto:a@gone.example", "mailto:a@mx.example,b@gone.example"}
    row = result.rows["mailto:a@gone.example"]
    assert (row["message"], row["page_count"]) == ("The e-mail domain gone.example does not exist", 2)
    assert name_server.asked.count("gone.example") == 1
    assert (result.not_checked, result.ending) == ({}, (True, None))

    name_server.names["gone.example"] = HAS_MX
    assert {row["url"] for row in scan().report["resolved"]} == result.reasons.keys()


def test_a_resolver_that_knows_no_public_name_proves_nothing(web, scan, name_server):
    name_server.names = {"site.test": NO_RECORDS}
    web.page("/", "mailto:a@gone.example", web.page("other/"))
    assert scan().rows == {}

    name_server.names["other.test"] = NO_RECORDS
    assert scan().reasons == {"mailto:a@gone.example": "invalid_url"}


def test_no_look_up_where_it_is_not_wanted(web, scan, name_server):
    web.page("/", "mailto:a@gone.example")

    assert scan(external="false").rows == scan(exclude="^mailto:").rows == {}
    scan.env["https_proxy"] = f"http://127.0.0.1:{web.port}"
    assert scan().rows == {}
    assert name_server.asked == []


def test_a_resumed_scan_keeps_its_mail_rows(web, scan, name_server):
    web.page("/", "mailto:a@gone.example", "mailto:info", web.page("/a", web.page("/b")))

    assert not scan(max_pages=1).report["complete"]
    result = scan(resume="true")

    assert (result.reasons.keys(), result.ending) == ({"mailto:a@gone.example", "mailto:info"}, (True, None))
