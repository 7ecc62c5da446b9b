import gzip

import pytest

from linkcheck.extract.document import UnreadableError
from linkcheck.extract.sitemap import read_sitemap

A, B = "https://example.com/a?x=1&y=2", "https://example.com/b"
XML = f"""<?xml version="1.0"?><urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
<url><loc> {A.replace("&", "&amp;")}\n</loc><lastmod>2020-01-01</lastmod></url>
<url><loc><![CDATA[{B}]]></loc></url></urlset>"""


@pytest.mark.parametrize(
    "body",
    [
        XML.encode(),
        gzip.compress(XML.encode()),
        b"\xef\xbb\xbf\r\n\r\n" + XML.encode(),
        XML.encode("utf-16"),
        XML.replace("<url", "<s:url").replace("</url", "</s:url").replace("xmlns", "xmlns:s").encode(),
        f"\ufeff{A}\r\n\r\n{B} \r\n".encode(),
        gzip.compress(f"{A}\n{B}".encode()),
        f'<feed><entry><link href="{A.replace("&", "&amp;")}"/></entry><item><link>{B}</link></item></feed>'.encode(),
    ],
    ids=range(8),
)
def test_every_form_gives_the_same_entries(body):
    assert [raw for _, raw, _ in read_sitemap("https://example.com/map", body)] == [A, B]


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (b'<?xml version="1.0"?><!DOCTYPE urlset [<!ENTITY a "aaaa">]><urlset>&a;</urlset>', "entities"),
        (b'<?xml version="1.0"?><!DOCTYPE urlset [<!ENTITY a SYSTEM "file:///x">]><urlset/>', "entities"),
        (b'<?xml version="1.0"?><!DOCTYPE urlset [<!ATTLIST loc href CDATA "a">]><urlset/>', "attributes"),
        (gzip.compress(b" " * 65 * 2**20, 1), "over 64 MB"),
        (gzip.compress(XML.encode())[:50], "damaged"),
        (b"https://example.com/\n" * 50_001, "50,000 entries"),
        (b"<urlset>" + b"<a>" * 100, "nested"),
        (b"<urlset><url><loc>a&b</loc>", "malformed"),
        (b"<!doctype html><p>Hello", "not a sitemap"),
    ],
    ids=range(9),
)
def test_what_is_refused(body, words):
    with pytest.raises(UnreadableError, match=words):
        read_sitemap("https://example.com/map", body)


def test_translations_and_videos():
    body = b"""<urlset><url><loc>/a</loc><xhtml:link rel="alternate" hreflang="de" href="/de/a"/>
    <video:video><video:title>Cats</video:title><video:thumbnail_loc>/a.jpg</video:thumbnail_loc>
    <video:content_loc>/a.mp4</video:content_loc><video:player_loc allow_embed="yes">/play</video:player_loc>
    </video:video></url></urlset>"""

    document = read_sitemap("https://example.com/map", body)

    assert not any(source.is_subresource for source in document.links)
    found = {raw: source.kind for source, raw, _ in document}
    assert found == {"/a": "page", "/de/a": "page", "/a.jpg": "image", "/a.mp4": "media", "/play": "page"}
