"""A document that a fault left unread is no clean bill."""

import gzip
import zlib

import pytest

from tests.support.web import Serve, anchors

PACKED = gzip.compress(anchors("/gone").encode())


@pytest.mark.parametrize(
    "fault",
    [
        Serve(raw=b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Length: 999\r\n\r\n<p>"),
        Serve(b"not gzip at all", headers={"Content-Encoding": "gzip"}),
        Serve(PACKED[:30], headers={"Content-Encoding": "gzip"}),
    ],
    ids=["cut off", "garbled", "half a stream"],
)
def test_a_spoilt_page_leaves_the_scan_incomplete_until_it_is_resumed(web, scan, fault):
    web.page("/", web.serve("/hub", fault), web.page("/fine"), web.serve("other/hub", fault))
    scan.shorten_retry_pauses()

    result = scan()
    assert (result.reasons, result.ending) == ({web.url("/hub"): "unreadable"}, (False, "unread"))
    assert web.url("/hub") in result.report["notes"][0]

    web.page("/hub", "/gone")
    result = scan(resume="true")
    assert (result.reasons, result.ending) == ({web.url("/gone"): "not_found"}, (True, None))
    assert web.methods("/fine") == ["GET"]


def test_the_command_exits_with_3_unless_the_document_is_excluded(web, scan):
    sheet = web.serve("/a.css", body=b"junk", type="text/css", headers={"Content-Encoding": "gzip"})
    web.page("/", html=f"<link rel=stylesheet href={sheet}>")

    assert scan.command(web.home).status == 3
    assert scan.command(web.home, "--resume", "--exclude", "a.css").status == 0


def test_a_sitemap_that_fails_counts_unless_every_missing_address_fails_so(web, scan):
    web.page("/")
    web.serve("/sitemap.xml", status=500)
    scan.shorten_retry_pauses()
    assert scan().ending == (False, "unread")

    web.serve("/sitemap.xml", body=web.url("/gone"), type="text/plain")
    assert scan(resume="true").reasons == {web.url("/gone"): "not_found"}

    web.serve("/sitemap.xml", status=500)
    web.serve("/robots.txt", status=404)
    web.otherwise("site", Serve(status=500))
    assert scan().ending == (True, None)


def test_pages_behind_a_robots_txt_that_fails_are_unread(web, scan):
    web.page("/", web.page("www.site/a"))
    web.serve("www.site/robots.txt", status=500)
    scan.shorten_retry_pauses()
    assert scan().ending == (False, "unread")

    web.serve("www.site/robots.txt", status=404)
    assert (scan(resume="true").ending, web.methods("www.site/a")) == ((True, None), ["GET"])


def test_a_parser_that_keeps_dying_leaves_the_scan_incomplete(web, scan):
    web.page("/", web.page("/hub", "/gone"))
    scan.write(
        {
            "dying.py": "import os\nfrom linkcheck.extract.html import read_html\n"
            "def read(url, *rest, **named):\n"
            "    return os.kill(os.getpid(), 9) if 'hub' in url else read_html(url, *rest, **named)\n"
        }
    )
    scan.patch("import dying, linkcheck.spiders.reader as reading; reading.read_html = dying.read")

    assert scan().ending == (False, "unread")


def test_codings_that_browsers_read_are_read(web, scan):
    web.serve(
        "/sitemap.xml", body=gzip.compress(web.url("/listed").encode()) + b"\nPHP Notice", type="text/plain"
    )
    web.page(
        "/",
        web.serve("/a", body=PACKED, headers={"Content-Encoding": "x-gzip"}),
        web.serve("/b", body=PACKED + b"<!-- cached -->", headers={"Content-Encoding": "gzip"}, type=None),
    )

    result = scan()

    assert {url: row["page_count"] for url, row in result.rows.items()} == {
        web.url("/gone"): 2,
        web.url("/listed"): 1,
    }
    assert result.ending == (True, None)


def test_a_whole_page_in_a_gzip_stream_that_was_never_finished_is_read(web, scan):
    packer = zlib.compressobj(wbits=31)
    body = packer.compress(b"<html><a href=/gone>x</a></html>\n") + packer.flush(zlib.Z_SYNC_FLUSH)
    web.page("/", web.serve("/page", body=body, headers={"Content-Encoding": "gzip"}))

    result = scan()

    assert (result.reasons, result.ending) == ({web.url("/gone"): "not_found"}, (True, None))
