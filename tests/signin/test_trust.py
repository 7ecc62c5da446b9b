"""Which addresses get credentials, and which carry a token."""

import base64
import random
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from linkcheck.core.facts import Need
from linkcheck.signin.credentials import split_secrets, with_secrets
from linkcheck.signin.tokens import HIDDEN, Strictness, hide, looks_random, tokens_in
from linkcheck.signin.trust import Trust, needs_by_label

SITE = "https://example.com"
KEY = "9f86d081884c7d659a2feaa0c55ad015"


def is_plain(path, needs=Need.TEXT_LINK, named=(), allowed=()):
    trust = Trust(tuple(map(re.compile, allowed)))
    for each in named:
        trust.learn(SITE + each)
    return trust.is_plain(SITE + path, needs)


@pytest.mark.parametrize(
    "path",
    """/logout /users/sign_out /Account/LogOff /logout.html /wp-login.php?action=logout /?logout /posts/7/delete
    /delete.php?id=7 /deleteUser?id=7 /cart/remove-item/3 /index.php?do=delete /cart/add?id=1 /post/1/delete.html
    /delete.html?id=1 /?delete_id=4 /x?a=delete /inbox/mark-all-read /?add-to-cart=7 /mail/unsubscribe/abc
    /index.php?r=post/delete&id=1 /post.php?action=edit /w.php?id=a&aktion=loeschen /cart?add=12 /?weg=12
    /loeschen.php?id=7 /posts/7/entfernen /wp-admin/ /blog/wp-admin/post-new.php /admin/users.csv /administrator
    /delete-my-account /wiki/Home/edit /index.php?page=delete /wiki/File:A.jpg?action=loeschen /?lang=de
    /notifications/7/dismiss /tickets/7/mark-done /admin/cache/flush.html /post-new.php""".split(),  # noqa: SIM905
)
def test_addresses_in_doubt(path):
    assert not is_plain(path)


@pytest.mark.parametrize(
    "path",
    """/ /docs/sql-delete.html /blog/how-to-delete-a-branch /blog/why-you-should-log-out-at-night /cancel-your-order/
    /products/drop-earrings /docs/block-editor/ /models/ /banana /deleted-scenes /catalog-outdoor /design-office
    /?p=7 /viewtopic.php?f=2&t=5&start=20 /course/view.php?id=3 /news?page=2 /a?utm_source=mail /a.pdf?v=x
    /docs/admin/ /docs/admin/install.html /news/whats-new /users/7/posts /2024/05/hello/ /questions/7/a-title /issues/7""".split(),  # noqa: SIM905
)
def test_plain_addresses(path):
    assert is_plain(path)


def test_the_sites_own_names_teach_the_shape_of_its_queries():
    named = ["/w.php?id=start", "/i.php?option=com_content&view=article&id=5", "/x.php?do=show"]

    for path in (
        "/w.php?id=team:minutes",
        "/w.php?id=a&page=2",
        "/i.php?id=9&view=article&option=com_content",
    ):
        assert is_plain(path, named=named) and not is_plain(path)
    for path in (
        "/w.php?id=a&rev=7",
        "/v.php?id=a",
        "/i.php?option=com_content&view=form&id=5",
        "/x.php?do=weg",
    ):
        assert not is_plain(path, named=named)


def test_a_route_in_the_query_is_read_as_a_path():
    assert is_plain("/?q=node/7", named=["/?q=node/1"])
    for route in ("node/7/delete", "node/7/entfernen", "admin", "admin/reports/status/run-cron"):
        assert not is_plain(f"/?q={route}", named=["/?q=node/1"])


def test_other_reasons():
    assert is_plain("/cancel-order", Need.NAMED)
    assert is_plain("/thumb.php?w=200&src=a", Need.LOADED) and not is_plain("/w.php?do=delete", Need.LOADED)
    assert is_plain("/faden.php?id=7", Need.TEXT_LINK | Need.TITLED) and not is_plain("/faden.php?id=7")
    assert is_plain("/weg/7", Need.BUTTON | Need.TEXT_LINK) and not is_plain("/weg/7", Need.BUTTON)
    assert is_plain("/admin/reports", allowed=["/admin/rep"])


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        (["Brot backen", "Der Ofen"], Need.TEXT_LINK | Need.TITLED),
        (["Löschen", "Löschen", "Löschen"], Need.BUTTON),
        ([""], Need.BUTTON),
        (["Weg"], Need.BUTTON),
        (["Ann entfernen", "Bob entfernen"], Need.TEXT_LINK),
        (["View", "View"], Need.TEXT_LINK),
        (["#7"], Need.TEXT_LINK),
    ],
)
def test_labels_tell_a_list_of_things_from_a_column_of_buttons(labels, expected):
    links = [(f"{SITE}/weg/{number}", label) for number, label in enumerate(labels)]

    assert needs_by_label(links) == [expected] * len(labels)


@pytest.mark.parametrize(
    ("path", "from_level"),
    [
        (f"/unsubscribe?u={KEY}", Strictness.WITH_A_COMMAND),
        ("/unsubscribe?email=ann%40example.com", Strictness.WITH_A_COMMAND),
        (f"/newsletter/confirm/{KEY}", Strictness.WITH_A_COMMAND),
        (f"/invitations/{KEY}/accept", Strictness.WITH_A_COMMAND),
        ("/x?_wpnonce=a1", Strictness.BY_NAME),
        ("/wypisz?token=abc12345", Strictness.BY_NAME),
        (f"/stimme?nr=3&x={KEY}", Strictness.BESIDE_OTHERS),
        (f"/wypisz?k={KEY}", Strictness.BESIDE_OTHERS),
        (f"/view?doc={KEY}", Strictness.ANY),
        ("/voir.php?id_annonce=12", None),
        ("/verify?code=US", None),
        (f"/commit/?h=main&id={KEY}", None),
        (f"/?tx_news=5&cHash={KEY}", None),
        (f"/a?PHPSESSID={KEY}", None),
        (f"/a.pdf?token={KEY}", None),
        (f"/list?pageToken={KEY}", None),
        (f"/o/r/blob/{KEY}/src/delete.py", None),
        (f"/docs/delete?fbclid={KEY}", None),
        (f"/how-to-delete-your-account-{KEY[:12]}", None),
        ("/?name=the-10-best-loaves-of-2024&x=1", None),
        ("/?title=HowToBakeBreadIn2024&x=1", None),
    ],
)
def test_tokens(path, from_level):
    assert next((level for level in Strictness if tokens_in(SITE + path, level)), None) == from_level


def test_nearly_all_random_bytes_look_random():
    source = random.Random(1)
    values = [base64.urlsafe_b64encode(source.randbytes(24)).decode() for _ in range(1000)]

    assert sum(map(looks_random, values)) >= 970


@given(st.text("/?&=;%ab1-", max_size=30), st.sampled_from(["access_token", "api_key", "sig"]))
def test_a_starts_secret_is_hidden_and_can_be_put_back(middle, name):
    url = f"{SITE}/?{middle}&{name}={KEY}"

    hidden, secrets = split_secrets(url)

    assert KEY not in hidden and with_secrets(hidden, secrets) == url
    assert split_secrets(hidden) == (hidden, ())
    assert hide(url, list(secrets)).count(HIDDEN) >= 1
