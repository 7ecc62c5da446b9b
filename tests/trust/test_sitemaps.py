import gzip

from tests.support.web import Serve, moved


def sitemap(web, address, *entries, of="url"):
    xml = "".join(f"<{of}><loc>{web.url(entry)}</loc></{of}>" for entry in entries)
    root = "urlset" if of == "url" else "sitemapindex"
    body = f"<{root}>{xml}</{root}>".encode()
    return web.serve(address, body=gzip.compress(body) if address.endswith(".gz") else body, type="text/xml")


def test_sitemaps_from_robots_txt_bring_in_unlinked_pages(web, scan):
    web.serve("/robots.txt", body="Sitemap: /index.xml\nSitemap: /lost.xml", type="text/plain")
    sitemap(web, "/index.xml", "/index.xml", "/a.xml.gz", "/b.txt", of="sitemap")
    sitemap(web, "/a.xml.gz", web.page("/orphan", "/gone"), *(web.page(f"/item?id={n}") for n in range(9)))
    web.serve("/b.txt", body=web.url("/deleted"), type="text/plain")
    web.page("/")

    result = scan()

    assert {url: row["pages"][0]["page"] for url, row in result.rows.items()} == {
        web.url("/gone"): web.url("/orphan"),
        web.url("/deleted"): web.url("/b.txt"),
        web.url("/lost.xml"): web.url("/robots.txt"),
    }
    assert (result.report["stats"]["pages_read"], result.ending) == (11, (True, None))
    assert scan(robots="false").rows.keys() == result.rows.keys()
    assert scan(sitemap="false").rows == {}


def test_what_links_reach_is_read_before_what_a_sitemap_lists(web, scan):
    sitemap(web, "/sitemap.xml", *(web.page(f"/listed/{n}") for n in range(10)))
    web.page("/", web.serve("/a", body="<a href=/b>", delay=0.5))
    web.page("/b", web.page("/c", "/gone"))

    assert scan(max_pages=4).reasons == {web.url("/gone"): "not_found"}


def test_the_guess_at_a_sitemap_is_a_row_only_if_it_is_one_and_unreadable(web, scan):
    web.page("/", "/gone")
    for not_a_sitemap in (Serve("<!doctype html>Hello"), moved("/"), Serve(status=403)):
        web.serve("/sitemap.xml", not_a_sitemap)
        assert scan().reasons == {web.url("/gone"): "not_found"}

    bomb = web.serve("/sitemap.xml", body='<?xml version="1.0"?><!DOCTYPE a [<!ENTITY a "a">]><urlset/>')
    result = scan()
    assert result.reasons == {web.url("/gone"): "not_found", bomb: "unreadable"}
    assert any(line["url"] == bomb for line in result.csv)


def test_indexes_without_end_cost_one_row(web, scan):
    for n in range(20):
        sitemap(web, f"/map{n}" if n else "/sitemap.xml", f"/map{n + 1}", of="sitemap")
    web.page("/")

    assert scan().reasons == {web.url("/map4"): "unreadable"}


def test_a_sitemap_on_another_host_counts_for_the_sites_own_pages(web, scan):
    web.serve(
        "/robots.txt", body=f"Sitemap: {sitemap(web, 'cdn/map.xml', '/gone', 'live/gone')}", type="text/plain"
    )
    web.page("/")

    assert scan().reasons == {web.url("/gone"): "not_found"}
