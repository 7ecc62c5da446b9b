"""What an address or an answer is taken for."""

from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from linkcheck.signin.login_pages import is_sign_in
from linkcheck.soft404.landings import does_a_job, is_home
from linkcheck.throttle.pace import MAX_WAIT, Pace, retry_after
from linkcheck.transport.cookies import Jar

SITE = "https://example.com"


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        (f"{SITE}/users/sign_in", True),
        (f"{SITE}/wp-login.php?redirect_to=x", True),
        (f"{SITE}/oauth2/v2/auth?client_id=1", True),
        ("https://accounts.example.com/v3/start?continue=x", True),
        (f"{SITE}/idp/profile/SAML2/Redirect/SSO?execution=e1s1", True),
        (f"{SITE}/adfs/ls/?wa=wsignin1.0", True),
        (f"{SITE}/password", True),
        (f"{SITE}/reference/cli/docker/login/", False),
        (f"{SITE}/docs/login/setup.html", False),
        (f"{SITE}/blog/login-forms-done-right", False),
        ("https://auth.example.com/docs", False),
    ],
)
def test_sign_in_pages(url, expected):
    assert is_sign_in(url) is expected


def test_home_pages():
    paths = [
        "/",
        "/index.html",
        "/en",
        "/pt-BR/",
        "/us/en/home",
        "/default.aspx",
        "/go",
        "/docs/",
        "/en/about",
    ]
    assert [is_home(SITE + path) for path in paths] == [True] * 6 + [False] * 3


@pytest.mark.parametrize(
    ("header", "servers_date", "seconds"),
    [
        ("7", "", 7),
        ("Wed, 01 Jan 2025 00:00:30 GMT", "", 30),
        ("Wed, 01 Jan 2020 00:00:30 GMT", "Wed, 01 Jan 2020 00:00:20 GMT", 10),
        ("Wed, 01 Jan 2020 00:00:30 GMT", "", 0),
        ("soon", "", None),
    ],
)
def test_retry_after(header, servers_date, seconds):
    assert retry_after(header, servers_date, datetime(2025, 1, 1, tzinfo=UTC)) == seconds


@given(st.lists(st.none() | st.floats(0, MAX_WAIT), min_size=6))
def test_a_host_that_only_refuses_is_waited_for_a_minute_at_most(asked_for):
    pace, now = Pace(since=0.0), 0.0
    for asked in asked_for:
        if not pace.back_off(sent_at=now, now=now, asked=asked, most_pauses=5, news=True):
            break
        assert pace.since >= now + (asked or 0)
        now = pace.since
    else:
        pytest.fail("it was never given up")
    assert now <= MAX_WAIT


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


def test_a_random_page_may_be_the_home_page():
    assert does_a_job("https://example.com/wiki/Special:Random")
    assert not does_a_job("https://example.com/blog/random-thoughts")
