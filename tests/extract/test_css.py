import pytest
from hypothesis import given
from hypothesis import strategies as st

from linkcheck.extract.css import read_css
from linkcheck.extract.elements import split_srcset


def found(css):
    document = read_css(
        "https://example.com/a.css", "text/css", css if isinstance(css, bytes) else css.encode()
    )
    return {raw: source.kind for source, raw, _ in document}


@pytest.mark.parametrize(
    ("css", "links"),
    [
        (
            '@import "a" layer(x); @IMPORT url(b) supports(x: url(no));',
            {"a": "stylesheet", "b": "stylesheet"},
        ),
        ("a { background: URL( 'x y' ), url(z\\)) }", {"x y": "image", "z)": "image"}),
        ('a { background: image-set("a" 1x type("image/avif"), url(b) 2x) }', {"a": "image", "b": "image"}),
        ("@media print { a { &:hover { cursor: url(a), auto } color: red } }", {"a": "image"}),
        ('@font-face { src: local("x"), url(a.eot?#i), url(a.woff2) format("woff2") }', {"a.woff2": "font"}),
        ("@namespace svg url(http://www.w3.org/2000/svg); @supports (x: url(no)) { a { x: y } }", {}),
        (
            '/* url(no) */ a { content: "url(no)"; fill: url(#id); mask: url(data:,x); behavior: url(ie.htc) }',
            {},
        ),
        ('@charset "latin1"; a { background: url(é) }'.encode("latin-1"), {"é": "image"}),
        (
            ":root { --a: url(a); --b: url(b); --c: url(/c) } p { background: var(--a) }",
            {"a": "image", "/c": "image"},
        ),
        ("a {" * 50_000 + "background: url(deep)", {"deep": "image"}),
    ],
    ids=range(10),
)
def test_finds_what_a_stylesheet_loads(css, links):
    assert found(css) == links


@given(st.lists(st.sampled_from(["url(", ")", "@import", "{", "}", ";", ":", '"', "\\d800", "a", " ", "/*"])))
def test_any_css_gives_text_that_can_be_stored(pieces):
    assert all(raw.encode() for raw in found("".join(pieces)))


addresses = st.from_regex(r"[a-z/.]([a-z/.,()]*[a-z])?", fullmatch=True)


@given(st.lists(st.tuples(addresses, st.sampled_from([", ", " 1x,", " 640w , ", "\n2x,\n", " (a,b),"]))))
def test_srcset_gives_back_each_candidate(candidates):
    assert split_srcset("".join(url + rest for url, rest in candidates)) == [url for url, _ in candidates]
