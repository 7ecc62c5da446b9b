"""What an address or an answer is taken for."""

from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from linkcheck.core.actions import may_act
from linkcheck.core.cookies import Jar
from linkcheck.core.landings import is_home
from linkcheck.core.pace import MAX_WAIT, Pace, retry_after
from linkcheck.core.sign_in import is_sign_in

SITE = "https://example.com"


@pytest.mark.parametrize(
    "path",
    """/logout /users/sign_out /Account/LogOff /logout.html /wp-login.php?action=logout /?logout /posts/7/delete
    /delete.php?id=7 /deleteUser?id=7 /cart/remove-item/3 /index.php?do=delete /x?_wpnonce=1 /x?sesskey=1
    /cart/add?id=1 /admin/deleteuser.php?id=1 /post/1/delete.html /delete.html?id=1 /?delete_id=4
    /x?a=delete /inbox/mark-all-read /x?csrf_token=1 /?add-to-cart=7 /mail/unsubscribe/abc /index.php?r=post/delete&id=1""".split(),  # noqa: SIM905
)
def test_addresses_that_act(path):
    assert may_act(SITE + path)


@pytest.mark.parametrize(
    "path",
    """/docs/sql-delete.html /blog/how-to-delete-a-branch /blog/why-you-should-log-out-at-night /search?q=delete
    /post.php?action=edit /products/drop-earrings /docs/block-editor/ /models/ /banana /deleted-scenes /catalog-outdoor /design-office""".split(),  # noqa: SIM905
)
def test_addresses_that_only_show(path):
    assert not may_act(SITE + path)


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
        if not pace.refuse(sent_at=now, now=now, asked=asked, most_pauses=5, news=True):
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
        jar.keep("https://example.com/a/b", line)

    assert jar.header_for("https://example.com/a") == "host=1; all=1; deep=1; tls=1"
    assert jar.header_for("http://example.com/ab") == "host=1; all=1"
    assert jar.header_for("https://www.example.com/") == "all=1"
    assert jar.header_for("https://example.org/") == jar.header_for("https://badexample.com/") == ""
