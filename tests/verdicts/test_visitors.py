"""What answers scripts in one way and visitors in another."""

import pytest

from linkcheck.core import video_hosts
from tests.support.web import Serve, moved


def test_statuses_that_turn_scripts_away_are_to_check_by_hand(web, scan):
    urls = [web.serve(f"other/{status}", status=status) for status in (400, 402, 406, 412, 421, 426)]
    web.page("/", *urls)

    result = scan()

    assert result.reasons == dict.fromkeys(urls, "blocked")
    assert {row["suggestion"]["action"] for row in result.rows.values()} == {"leave"}


def test_a_wall_is_known_by_its_cookie_in_an_answer_to_head(web, scan):
    walls = [
        web.serve("a/", headers={"Set-Cookie": "techaro.lol-anubis-cookie-verification=0199; Path=/"}),
        web.serve("b/", headers={"Set-Cookie": "_fs_ch_st_Abc123=xyz; Max-Age=10"}),
    ]
    passed = web.serve("c/", headers={"Set-Cookie": "techaro.lol-anubis-cookie-verification=; Max-Age=0"})
    web.page("/", *walls, passed)

    assert scan().reasons == dict.fromkeys(walls, "blocked")


def test_a_cdn_that_stalls_is_told_from_a_server_that_hangs(web, scan):
    stalled, hung = web.serve("behind-a-cdn/", delay=30), web.serve("other/", delay=30)
    web.page("/", stalled, hung)
    scan.shorten_retry_pauses()

    assert scan(timeout=1).reasons == {stalled: "blocked", hung: "timeout"}


def test_a_long_chain_that_works_never_fails_a_run(web, scan):
    for n in range(7):
        web.serve(f"other/{n}", moved(f"/{n + 1}"))
    web.page("other/7")
    web.page("/", web.url("other/0"))

    (row,) = scan(fail_on="any").rows.values()

    assert (row["list"], row["reason"], row["fails"]) == ("check_by_hand", "redirect_loop", False)
    assert row["suggestion"]["action"] == "leave"


@pytest.mark.parametrize(
    "url",
    [
        "https://www.youtube.com/watch?v=abcDEF123_-",
        "https://m.youtube.com/watch?feature=share&v=abcDEF123_-&t=5",
        "https://youtu.be/abcDEF123_-?si=x",
        "https://www.youtube-nocookie.com/embed/abcDEF123_-",
        "http://youtube.com/shorts/abcDEF123_-",
    ],
)
def test_each_form_of_a_videos_address_has_the_same_oembed(url):
    assert video_hosts.video_at(url).oembed.endswith("watch%3Fv%3DabcDEF123_-&format=json")


@pytest.mark.parametrize(
    "path",
    ["embed/videoseries?list=x", "embed/live_stream?channel=x", "@a_channel_name", "watch?v=abcDEF123_-x"],
)
def test_other_addresses_of_a_video_host_are_no_videos(path):
    assert video_hosts.video_at(f"https://www.youtube.com/{path}") is None


def test_a_removed_video_is_found_and_an_unclear_answer_is_unknown(web, scan):
    host = f"VideoHost('Tube', 'youtu', re.compile(r'http://youtube.test:\\d+/v/(\\d+)'), '{{}}', '{web.url('youtube/oembed')}', (404,), (401,))"
    scan.patch(
        f"import re\nfrom linkcheck.core import video_hosts\nvideo_hosts.HOSTS = (video_hosts.{host},)"
    )
    web.otherwise("youtube", lambda visit: Serve(status=int(visit.url.partition("url=")[2][:3] or 200)))
    plays, removed, private, linked, embedded = (
        web.url(f"youtube/v/{n}") for n in (200, 404, 403, 401, 4011)
    )
    web.page("/", plays, removed, private, linked, html=f'<iframe src="{embedded}"></iframe>')

    assert scan().reasons == {removed: "not_found", private: "blocked", embedded: "blocked"}
