import json
from itertools import pairwise
from urllib.parse import parse_qs, urlsplit

import pytest

from tests.support.web import Serve, moved

COPIES = "https://web.archive.org/web/"


class Archive:
    def __init__(self, web, scan):
        self.captures, self.answer, self._web = {}, None, web
        web.otherwise("archive", self._reply)
        scan.set_constant("linkcheck.suggestions.wayback.CDX_API", web.url("archive/cdx"))
        scan.set_constant("linkcheck.suggestions.archive_pace.PAUSE_SECONDS", 0.2)

    @property
    def asked(self):
        return [self._url(visit) for visit in self._web.visits_to("archive")]

    def _url(self, visit):
        return parse_qs(urlsplit(visit.url).query)["url"][0]

    def _reply(self, visit):
        rows = [[timestamp, self._url(visit)] for timestamp in self.captures.get(self._url(visit), ())]
        return self.answer or Serve(
            json.dumps(rows and [["timestamp", "original"], *rows]), type="application/json"
        )


@pytest.fixture
def archive(web, scan):
    return Archive(web, scan)


def suggested(result, url):
    suggestion = result.rows[url]["suggestion"]
    return suggestion["action"], suggestion["guess"], suggestion.get("url")


def test_it_is_asked_only_when_told_at_its_pace_and_once(web, scan, archive):
    kept, lost, image = web.url("old/kept?a=1&b=%2F"), web.url("old/lost"), web.url("old/a.png")
    archive.captures = {
        kept: ["20190101000000", "20200102030405", "29990101000000"],
        image: ["20180101000000"],
    }
    web.page("/", kept, lost, html=f"<img src={image}>")

    unasked = scan()
    day = unasked.report["date"][:10].replace("-", "")
    assert suggested(unasked, lost) == ("archive", True, f"{COPIES}{day}/{lost}")
    assert archive.asked == []

    for _ in range(2):
        result = scan(archive="true")
        assert suggested(result, kept) == ("archive", False, f"{COPIES}20200102030405/{kept}")
        assert suggested(result, image) == ("archive", False, f"{COPIES}20180101000000id_/{image}")
        assert suggested(result, lost) == ("remove", False, None)
        assert sorted(archive.asked) == sorted([kept, lost, image])
    assert all(later.time - visit.time >= 0.2 for visit, later in pairwise(web.visits_to("archive")))


def test_the_copy_of_a_page_that_pretends_to_work_is_from_before_that(web, scan, archive):
    known, unknown = web.page("shop/known"), web.url("shop/unknown")
    archive.captures = dict.fromkeys((known, unknown), ("20100101000000", "20200101000000"))
    web.page("/", known)
    scan()
    del web.routes[known]
    web.otherwise("shop", moved(web.page("shop/sorry"), 302))
    web.page("/", known, unknown)

    result = scan(archive="true")

    assert suggested(result, known)[2] == f"{COPIES}20200101000000/{known}"
    assert suggested(result, unknown)[2] == f"{COPIES}20100101000000/{unknown}"


@pytest.mark.parametrize(
    ("answer", "questions"),
    [
        (Serve(status=429, headers={"Retry-After": "1"}), 1),
        (Serve(status=503), 3),
        (Serve(status=403), 3),
        (Serve(""), 3),
        (Serve("<h1>Temporarily offline</h1>"), 3),
        (Serve('[["timestamp", "original"], ["<b>", "x"]]'), 3),
    ],
)
def test_only_a_clear_answer_counts_and_trouble_ends_the_asking(web, scan, archive, answer, questions):
    archive.answer = answer
    web.page("/", *(web.url(f"old/{n}") for n in range(6)))

    result = scan(archive="true")

    assert {suggested(result, url)[:2] for url in result.rows} == {("archive", True)}
    assert (len(archive.asked), result.ending) == (questions, (True, None))
    scan(archive="true")
    assert len(set(archive.asked)) == 2 * questions


def test_own_private_and_credentialed_addresses_are_never_sent(web, scan, archive):
    public = web.url("old/public?author=a")
    secret = [
        "/own",
        web.url("old/with-login").replace("//", "//me:pw@"),
        web.url("old/file?X-Amz-Signature=1"),
        web.url("old/share?u=https%3A%2F%2Fsite.test%2Fa"),
        web.url("old/in?next=%2Fa%3Fprivate_key%3D1"),
        web.url("old/out?u=https%3A%2F%2Ftoken%40host"),
        web.url("old/backslashes").replace("//", "\\\\me:pw@"),
        web.url("staff.site/a"),
        f"http://127.0.0.1:{web.port}/a",
        "http://wiki/a",
        "http://nas.local/a",
    ]
    web.page("/", public, *secret)

    result = scan(archive="true")

    assert archive.asked == [public]
    assert [suggested(result, url)[0] for url in result.rows if url != public] == ["leave"] * len(secret)


def test_a_name_on_an_intranet_is_not_sent(web, scan, archive):
    """All goes through a proxy on loopback, so nothing connects to that address."""
    scan.env["http_proxy"] = f"http://127.0.0.1:{web.port}"
    scan.patch(
        "import linkcheck.transport.resolver as resolver\n"
        "resolver._ask_system = lambda host: ['10.1.2.3' if host == 'wiki.test' else '127.0.0.1']"
    )
    web.page("/", web.url("wiki/a"), web.url("old/a"))

    result = scan(archive="true", allow_networks="127.0.0.1/32,10.0.0.0/8")

    assert (len(result.rows), archive.asked) == (2, [web.url("old/a")])


def test_the_dead_page_at_the_end_of_a_chain_is_asked_about_too(web, scan, archive):
    page, lost = web.url("old/page"), web.url("old/lost")
    ends = [
        page,
        page,
        lost,
        web.url("old/file?token=abc"),
        web.url("old/404.html"),
        web.url("short/"),
        web.url("old/b"),
    ]
    links = [web.serve(f"short/{n}", moved(end)) for n, end in enumerate(ends)]
    archive.captures = {url: ["20200101000000"] for url in (*ends, links[-1]) if url != lost}
    web.page("/", *links)

    result = scan(archive="true")

    assert [suggested(result, url)[2] for url in links] == [
        *[f"{COPIES}20200101000000/{page}"] * 2,
        *[None] * 4,
        f"{COPIES}20200101000000/{links[-1]}",
    ]
    assert sorted(archive.asked) == sorted([*links, page, lost])


@pytest.mark.parametrize(
    "answer",
    [
        Serve("AdministrativeAccessControlException: Blocked Site Error", 403, "text/plain"),
        Serve(status=403, headers={"X-Archive-Wayback-Runtime-Error": "RobotAccessControlException"}),
    ],
)
def test_an_excluded_site_is_a_clear_answer(web, scan, archive, answer):
    archive.answer = answer
    web.page("/", *(web.url(f"old/{n}") for n in range(5)))

    for _ in range(2):
        result = scan(archive="true")
        assert [suggested(result, url)[0] for url in result.rows] == ["remove"] * 5
        assert len(archive.asked) == 5
