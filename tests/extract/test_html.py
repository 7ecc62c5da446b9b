import html

import pytest
from hypothesis import given
from hypothesis import strategies as st

from linkcheck.extract.document import Invalid, UnreadableError, tidy
from linkcheck.extract.html import read_html

URL = "https://example.com/a/page"


def found(markup, content_type="text/html"):
    body = markup.encode() if isinstance(markup, str) else markup
    document = read_html(URL, content_type, body)
    return [url for source in document.links for url in document.addresses(source) if url]


@pytest.mark.parametrize(
    ("markup", "paths"),
    [
        ("<A HREF=x>", ["a/x"]),
        ("<img src=x data-src=./y><img src=''><img src>", ["a/x", "a/y"]),
        ("<base href='/b/'><base href='/c/'><a href=x>", ["b/x"]),
        ("<base target=_top><base href='/b/'><a href=x>", ["b/x"]),
        ("<base href='http://[bad'><a href=x>", ["a/x"]),
        ("</html></body><a href=x>", ["a/x"]),
        ("<a href='x?a=1&copy=2&amp;b'>", ["a/x?a=1&copy=2&b"]),
        ("<noscript><a href=x></a></noscript>", ["a/x"]),
        ("<!--<a href=x>--><textarea><a href=x></textarea><script>'<a href=x>'</script>", []),
        ("<template><a href='{{ url }}'></a></template>", []),
        ("<a name=x>", []),
        ("<svg><a xlink:href=x></a></svg><map><area href=y></map>", ["a/x", "a/y"]),
        ("<img data-src='a_{width}.png' data-lazy=true data-original=holder.js/9x9>", []),
        ("<img data-lazy-srcset='x.png 1x'><div data-bg=y.png>", ["a/x.png", "a/y.png"]),
        ("<meta property=og:image content=x><meta name=twitter:image content=y>", ["a/x", "a/y"]),
        ("<meta property=og:image:alt content=x><meta name=description content=y>", []),
        ("<meta http-equiv=Refresh content=\"0; URL = 'x'\"><meta http-equiv=refresh content=30>", ["a/x"]),
        ("<link rel=canonical href=x><link rel=alternate type=application/rss+xml href=y>", ["a/x", "a/y"]),
        ("<link rel=alternate type=application/json+oembed href=x><link rel=EditURI href=y>", []),
        ("<a href=/cdn-cgi/l/email-protection#ab>x</a><form action=x></form><a ping=x>", []),
        (
            "<script type=0a1b-text/javascript src=x></script><svg><script href=y></script></svg>",
            ["a/x", "a/y"],
        ),
        ("<frameset><frame src=x></frameset>", ["a/x"]),
    ],
)
def test_finds_what_a_browser_finds(markup, paths):
    assert found(markup) == [f"https://example.com/{path}" for path in paths]


@pytest.mark.parametrize(
    ("body", "content_type"),
    [
        ("<a href=é>".encode("latin-1"), "text/html; charset=ISO-8859-1"),
        ("<meta charset=windows-1252><a href=é>".encode("latin-1"), "text/html"),
        ("<a href=é>".encode("utf-16"), "text/html; charset=utf-8"),
        ("<a href=é>".encode(), "text/html; charset=nonsense"),
        ('<html><script src="data:,"/><a href="é"/></html>'.encode(), "application/xhtml+xml"),
    ],
)
def test_reads_pages_however_they_are_encoded(body, content_type):
    assert found(body, content_type) == ["https://example.com/a/%C3%A9"]


def test_a_link_without_text_is_named_by_its_label_or_picture():
    document = read_html(URL, "text/html", b"<a href=a aria-label=Menu></a><a href=b> <img alt=Logo> </a>")
    assert [document.link_at(n)[2] for n in range(2)] == ["Menu", "Logo"]


def test_a_malformed_link_stays_as_written():
    [link] = found("<a href='http://[bad#x'>")
    assert (type(link), link) == (Invalid, "http://[bad#x")


@pytest.mark.parametrize(
    ("markup", "words"),
    [
        ("<p>" * 2_000_001, "2,000,000 tags"),
        ("<div>" * 25_000, "20,000 nested"),
        ('<iframe srcdoc="' + "&lt;div>" * 25_000 + '">', "20,000 nested"),
    ],
    ids=["tags", "nesting", "srcdoc"],
)
def test_markup_that_would_exhaust_the_parser_is_refused(markup, words):
    with pytest.raises(UnreadableError, match=words):
        found(markup)


def test_old_fashioned_markup_is_not_refused():
    assert len(found("<p><font color=red><b>Text<li><a href=x>link" * 10_000)) >= 10_000


plain = st.text(st.characters(exclude_categories=("Cs", "Cc")), max_size=30)


@given(st.lists(st.tuples(plain, plain), max_size=5))
def test_links_and_their_text_come_back_as_written(links):
    markup = "".join(f'<p><a href="{html.escape(raw)}">{html.escape(text)}</a>' for raw, text in links)
    document = read_html(URL, "text/html; charset=utf-8", markup.encode())
    read = [document.link_at(n)[1:] for n in range(len(links))]
    assert [(raw, tidy(text)) for raw, text in read] == [(raw, tidy(text)) for raw, text in links]


@given(
    st.lists(st.sampled_from([b"<a href=", b"<img src=", b"<base href=", b">", b'"']) | st.binary(max_size=9))
)
def test_any_bytes_give_addresses_or_invalid_links(pieces):
    for link in found(b"".join(pieces)):
        assert isinstance(link, Invalid) or (link.startswith("http") and link.isascii() and "#" not in link)
