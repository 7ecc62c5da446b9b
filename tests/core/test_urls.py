import pytest
from ada_url import URL
from hypothesis import given
from hypothesis import strategies as st

from linkcheck.core import urls

BASE = "https://example.com/a/b.html?q=1"
PIECES = [
    "/",
    "//",
    "..",
    ".",
    "?",
    "#",
    "\\",
    " ",
    "\n",
    ":",
    "@",
    "%",
    "%2e",
    "a",
    "B",
    "é",
    "[",
    "http:",
    "https:",
]
written = st.lists(st.sampled_from([*PIECES, "http://", "https://"]), max_size=7).map("".join)
bases = st.sampled_from([BASE, "http://example.com/", "http://[::1]:8/x/?a=/b/c", "https://example.com/a/c"])


@pytest.mark.parametrize(
    ("raw", "address"),
    [
        ("", BASE),
        ("#part", BASE),
        ("?", "https://example.com/a/b.html?"),
        ("c #part", "https://example.com/a/c%20"),
        ("../../up", "https://example.com/up"),
        ("\\x\\y", "https://example.com/x/y"),
        ("/x?b=2&a=%2f|", "https://example.com/x?b=2&a=%2f|"),
        ("HTTP://Bücher.example:80", "http://xn--bcher-kva.example/"),
        ("http://user:secret@example.org/", "http://example.org/"),
        ("http://0x7f.1/", "http://127.0.0.1/"),
        ("mailto:a@example.com", None),
        (" Java\nScript:void(0)", None),
        ("ftp://[broken", None),
    ],
)
def test_resolves_as_a_browser_does(raw, address):
    assert urls.resolve(raw, BASE) == address


@pytest.mark.parametrize("raw", ["http://[bad", "https://", "//a b/", "http://example.com:99999/"])
def test_refuses_what_is_no_address(raw):
    with pytest.raises(ValueError, match="Invalid"):
        urls.resolve(raw, BASE)


def test_a_query_is_sent_in_the_pages_encoding():
    assert urls.resolve("/é?é=日", BASE, "cp1252") == "https://example.com/%C3%A9?%E9=%26%2326085%3B"


@given(written, bases)
def test_sharing_results_between_pages_changes_none(raw, base):
    try:
        expected = URL(raw, base)
    except ValueError:
        return
    expected.hash = expected.username = expected.password = ""
    assert urls.resolve(raw, base) == (expected.href if expected.protocol in ("http:", "https:") else None)


@given(written | st.text(), bases)
def test_an_address_is_its_own_spelling_and_splits_cleanly(raw, base):
    try:
        address = urls.resolve(raw, base)
    except ValueError:
        return
    if address:
        assert urls.resolve(address, BASE) == address
        assert urls.origin_of(address) == URL(address).origin
        assert urls.path_of(address) == URL(address).pathname


@pytest.mark.parametrize(
    ("other", "same"),
    [
        ("http://www.example.com/x", True),
        ("https://blog.example.com/", False),
        ("https://example.com:8443/", False),
        ("https://example.com.example.org/", False),
    ],
)
def test_what_belongs_to_a_site(other, same):
    assert (urls.site_of(other) == urls.site_of(BASE)) is same
