import secrets
from itertools import pairwise

import pytest

from tests.support.web import Serve, anchors


@pytest.mark.parametrize(
    ("mark", "cookie"),
    [
        (";jsessionid=", "JSESSIONID"),
        ("?PHPSESSID=", "PHPSESSID"),
        ("?sid=", "forum_sid"),
        ("?shop=", "shop"),
        ("?sid=", None),
        (";jsessionid=", None),
    ],
)
def test_session_ids_do_not_multiply_addresses(web, scan, mark, cookie):
    sessions = []

    def answer(visit):
        if visit.url.partition(mark[0])[0] not in map(web.url, ("/", "/a", "/b")):
            return Serve(status=404)
        if "cookie" in visit.headers:
            return Serve(anchors("/a", "/b", "/gone"))
        sessions.append("a1" + secrets.token_hex(15))
        links = anchors(*(path + mark + sessions[-1] for path in ("/a", "/b", "/gone")))
        return Serve(links, headers={"Set-Cookie": f"{cookie}={sessions[-1]}; Path=/"} if cookie else {})

    web.otherwise("site", answer)
    web.page("/", "/a", web.page("other/page"))

    result = scan()

    assert (result.reasons, result.ending) == ({web.url("/gone"): "not_found"}, (True, None))
    assert len(sessions) == (1 if cookie else 2)
    assert not any(session in result.html for session in sessions)
    assert not any("cookie" in visit.headers for visit in web.visits_to("other"))


def test_an_id_that_is_no_session_stays_and_no_cookie_is_kept(web, scan):
    surveys = [web.url(f"/survey?sid=a1{secrets.token_hex(15)}") for _ in range(2)]
    web.serve("/", body=anchors(*surveys), headers={"Set-Cookie": f"visitor=b2{secrets.token_hex(15)}"})

    assert scan().rows.keys() == set(surveys)
    assert not any("cookie" in visit.headers for visit in web.visits)


def test_a_cookie_that_remembers_the_last_page_names_no_session(web, scan):
    ids = [f"a1{secrets.token_hex(15)}" for _ in range(3)]
    for each, following in pairwise(ids):
        links = anchors(f"/item?id={each}#top", f"/item?id={following}")
        web.serve(f"/item?id={each}", body=links, headers={"Set-Cookie": f"last_viewed={each}"})
    web.page("/", f"/item?id={ids[0]}")

    assert list(scan().rows) == [web.url(f"/item?id={ids[-1]}")]
