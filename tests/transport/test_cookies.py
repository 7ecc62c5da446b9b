from datetime import UTC, datetime

import pytest

from linkcheck.transport.cookies import Jar

SITE = "https://example.com"


def test_cookies_stay_within_their_domain_path_and_scheme():
    jar = Jar()
    lines = ["host=1; Path=/", "all=1; Domain=example.com; Path=/", "deep=1", "tls=1; Secure; Path=/"]
    for line in [*lines, "foreign=1; Domain=example.org", "gone=1; Path=/", "gone=; Max-Age=0; Path=/"]:
        jar.keep("https://example.com/a/b", line, datetime.now(UTC))

    assert jar.header_for("https://example.com/a") == "host=1; all=1; deep=1; tls=1"
    assert jar.header_for("http://example.com/ab") == "host=1; all=1"
    assert jar.header_for("https://www.example.com/") == "all=1"
    assert jar.header_for("https://example.org/") == jar.header_for("https://badexample.com/") == ""


@pytest.mark.parametrize(
    ("expires", "is_kept"),
    [
        ("Thu, 01-Jan-1970 00:00:01 GMT", False),
        ("Mon, 01 Jan 0001 00:00:00 GMT", False),
        ("Sunday, 06-Nov-94 08:49:37 GMT", False),
        ("Fri, 31 Dec 1899 00:00:00 GMT", False),
        ("Fri, 01 Jan 2027 11:59:59 GMT", False),
        ("Fri, 01 Jan 2027 12:00:01 GMT", True),
        ("Fri, 31 Dec 9999 23:59:59 GMT", True),
        ("whenever", True),
    ],
)
def test_a_cookie_is_deleted_by_any_expiry_in_the_past(expires, is_kept):
    jar, now = Jar(), datetime(2027, 1, 1, 12, tzinfo=UTC)
    jar.keep(f"{SITE}/", "a=1", now)
    jar.keep(f"{SITE}/", f"a=2; Expires={expires}", now)

    assert jar.header_for(f"{SITE}/") == ("a=2" if is_kept else "")
