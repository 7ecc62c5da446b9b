import pytest

from linkcheck.core.errors import ScanError
from linkcheck.ranking.site_list import read_site_list

SITES = [("a.test", "https://a.test/"), ("b.test:8080", "http://www.b.test:8080/")]


def read(tmp_path, text, encoding="utf-8"):
    (tmp_path / "sites.txt").write_bytes(text.encode(encoding))
    sites, remarks = read_site_list(tmp_path / "sites.txt")
    return [(site.site, site.start) for site in sites], remarks


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text",
    [
        "# Café sites\n\n a.test \nhttp://www.b.test:8080/page#top  # theirs\nhttps://WWW.A.test./x\n",
        'Our clients\r\n\r\nURL,Owner\r\n"a.test","Doe, J."\r\n,\r\nhttp://me:pw@www.b.test:8080,x.test\r\n',
        "sep=;\rsite;note\ra.test;1,5\rhttp://www.b.test:8080/;\r",
        "Site\tName\na.test\tA Ltd\nhttp://www.b.test:8080\tB",
        'a.test,"one\nc.test is ""a"" rival"\nhttp://www.b.test:8080/@bob,',
        "1. a.test\n- <http://www.b.test:8080>",
    ],
)
def test_as_people_type_or_export_it(tmp_path, text, encoding):
    assert read(tmp_path, text, encoding) == (SITES, [])


def test_what_is_left_out_is_named_by_its_line(tmp_path):
    sites, remarks = read(tmp_path, "a.test\nnot a site\nbob@c.test\nftp://d.test\n,e.test\n")

    assert (sites, [remark[:6] for remark in remarks]) == (SITES[:1], [f"Line {n}" for n in (2, 3, 4, 5)])
    assert len(read(tmp_path, "htp://c.test\na.test b.test\nd.test/@bob")[1]) == 2
    assert "a line of its own" in read(tmp_path, "a.test, b.test")[1][0]


@pytest.mark.parametrize("text", ["", "1,a.test\n2,b.test", "name,url\nAcme,a.test"])
def test_a_list_without_sites_in_its_first_column_is_refused(tmp_path, text):
    with pytest.raises(ScanError, match="first on each line"):
        read(tmp_path, text)
