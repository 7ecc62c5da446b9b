from collections import Counter

from tests.support.web import Serve


def test_head_where_it_works_and_get_where_it_fails(web, scan):
    refusals = [Serve(status=status) for status in (302, 400, 403, 404, 405, 501)] + [
        Serve(raw=b""),
        Serve(delay=9),
    ]
    shy = [
        web.serve(f"h{n}/x", lambda visit, refusal=refusal: refusal if visit.method == "HEAD" else Serve())
        for n, refusal in enumerate(refusals)
    ]
    plain = [web.page("other/x"), web.serve("/a.pdf", type="application/pdf")]
    web.page("/", *shy, *plain)

    assert scan(timeout=2).rows == {}
    assert [web.methods(url) for url in shy] == [["HEAD", "GET"]] * len(shy)
    assert [web.methods(url) for url in plain] == [["HEAD"]] * len(plain)


def test_a_get_that_only_tests_stops_at_the_headers(web, scan):
    sent = Counter()

    def endless(visit):
        def chunks():
            while True:
                sent[visit.url] += 1000
                yield b"x" * 1000

        return Serve(type="audio/mpeg", stream=chunks)

    radio = web.serve(
        "other/radio", lambda visit: Serve(status=405) if visit.method == "HEAD" else endless(visit)
    )
    download = web.serve("/download", endless)
    web.page("/", radio, download)

    assert scan().rows == {}
    assert sent.keys() == {radio, download}
    assert max(sent.values()) < 2**20  # the sockets' buffers take some in before the scan hangs up


def test_a_host_that_refuses_head_soon_gets_get_at_once(web, scan):
    web.otherwise("other", lambda visit: Serve(status=405 if visit.method == "HEAD" else 200))
    web.page("/", *(web.url(f"other/{n}") for n in range(60)))

    assert scan().rows == {}
    assert sum(visit.method == "HEAD" for visit in web.visits_to("other")) <= 8
