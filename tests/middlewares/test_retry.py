from itertools import pairwise

from tests.support.web import Serve, anchors


def at_first(fault, then):
    """The fault lasts half a second, so that an instant retry would meet it again."""
    first = {}
    return lambda visit: fault if visit.time - first.setdefault("time", visit.time) < 0.5 else then


def test_passing_faults_are_not_reported(web, scan):
    cut = Serve(raw=b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Length: 99\r\n\r\n<p>")
    links = [
        web.serve("a/x", at_first(Serve(status=503), Serve())),
        web.serve("b/x", at_first(Serve(status=408), Serve())),
        web.serve("c/x", at_first(Serve(raw=b""), Serve())),
        web.serve("/cut", at_first(cut, Serve(anchors("/gone")))),
    ]
    web.page("/", *links)

    result = scan()

    assert result.reasons == {web.url("/gone"): "not_found"}
    assert result.report["stats"]["requests"] == len(web.visits)


def test_a_lasting_fault_gets_three_tries_with_growing_pauses(web, scan):
    link = web.serve("/x", status=500)
    web.page("/", link)

    assert scan().reasons == {link: "server_error"}
    first, second = (b - a for a, b in pairwise(visit.time for visit in web.visits if visit.url == link))
    assert first > 0.9
    assert second > 1.9
