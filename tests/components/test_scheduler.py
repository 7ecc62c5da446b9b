from collections import Counter
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from hypothesis import given, settings
from hypothesis import strategies as st
from scrapy import Request

from linkcheck.core.facts import Need, Result, Skip
from linkcheck.scheduler import scheduler as scheduler_module
from linkcheck.scheduler.scheduler import FrontierScheduler
from linkcheck.transport.request_state import RequestState, state_of
from tests.components.rig import LINK, Rig, url_of

PAGE = LINK | Need.PAGE


class Crawl:
    """Plays the spider and the engine."""

    def __init__(self, rig):
        self.rig, self.frontier = rig, rig.scan.frontier
        self.scheduler = rig.build(FrontierScheduler)
        self.scheduler.open(rig.spider)

    def new_requests(self):
        return [
            self.rig.spider.request_for(RequestState(url, is_new=True)) for url in self.frontier.new_urls()
        ]

    def want(self, *addresses, needs=LINK, depth=1, **changes):
        for address in addresses:
            self.frontier.want(url_of(address), needs, depth)
        for request in self.new_requests():
            assert self.scheduler.enqueue_request(request.replace(**changes))

    def take_all(self):
        return list(iter(self.scheduler.next_request, None))

    def answer(self, request):
        state = state_of(request)
        result = Result(state.url, 200, read_for=state.reading)
        self.rig.scan.store.addresses.record(state.address, result)
        self.frontier.settle(state.address, result)
        self.scheduler.end_visit(state.visit)


def urls(requests):
    return [request.url for request in requests]


def host_of(url):
    return url.split("/")[2]


_WANT = st.tuples(st.sampled_from(["", "a", "b"]), st.integers(0, 11), st.integers(1, 3))


@settings(max_examples=60)
@given(
    st.integers(1, 2), st.lists(st.lists(_WANT, min_size=1, max_size=12) | st.integers(0, 99), max_size=25)
)
def test_each_address_is_handed_out_once_and_no_host_waits_for_another(per_host, steps):
    """A step finds some links, or answers one of the requests that are out."""
    with TemporaryDirectory() as folder, closing(Rig(Path(folder, "out"), per_host=per_host)) as rig:
        crawl, wanted, handed_out, out = Crawl(rig), set(), [], []
        steps = list(steps)
        while steps or out:
            step = steps.pop(0) if steps else 0
            if isinstance(step, list):
                for host, path, depth in step:
                    crawl.want(f"{host}/{path}", needs=PAGE, depth=depth)
                    wanted.add(url_of(f"{host}/{path}"))
            elif out:
                crawl.answer(out.pop(step % len(out)))
            taken = crawl.take_all()
            out += taken
            handed_out += urls(taken)

            load, waiting = Counter(map(host_of, urls(out))), wanted - set(handed_out)
            assert max(load.values(), default=0) <= 2 * per_host
            assert all(load[host_of(url)] == 2 * per_host for url in waiting)
            assert len(crawl.scheduler) == len(waiting)
        assert sorted(handed_out) == sorted(wanted)
        assert not crawl.scheduler.has_pending_requests()


def test_pages_come_first_and_the_nearest_first_whatever_their_priority(rig):
    crawl = Crawl(rig)
    crawl.want("/image", priority=100)
    crawl.want("/far", needs=PAGE, depth=2, priority=50)
    crawl.want("/near", needs=PAGE)
    assert crawl.scheduler.has_pending_requests()
    requests = crawl.take_all()
    assert urls(requests) == [url_of("/near"), url_of("/far"), url_of("/image")]
    assert [state_of(request).reading for request in requests] == [Need.PAGE, Need.PAGE, 0]


def test_under_a_limit_a_deep_page_waits_for_those_that_may_link_to_nearer_ones(make_rig):
    crawl = Crawl(make_rig(max_pages=10))
    crawl.want("/near", needs=PAGE)
    crawl.want("/deep", needs=PAGE, depth=3)
    crawl.want("/image", depth=3)
    near, image = crawl.take_all()
    assert urls([near, image]) == [url_of("/near"), url_of("/image")]
    crawl.answer(near)
    assert urls(crawl.take_all()) == [url_of("/deep")]


def test_the_visits_to_all_hosts_are_bounded(make_rig):
    crawl = Crawl(make_rig(concurrency=1))
    crawl.want(*(f"host{n}/" for n in range(20)))
    requests = crawl.take_all()
    assert len(requests) == 16
    crawl.answer(requests[0])
    assert len(crawl.take_all()) == 1


def test_a_retry_needs_no_room_and_ends_even_in_a_halted_scan(make_rig):
    crawl = Crawl(make_rig(per_host=1))
    crawl.want("/1", "/2", "/3")
    first, second = crawl.take_all()
    crawl.scheduler.enqueue_request(first)
    assert crawl.take_all() == [first]
    crawl.frontier.is_halted = True
    crawl.answer(first)
    crawl.scheduler.enqueue_request(second)
    assert crawl.take_all() == [second]
    crawl.answer(second)
    assert (crawl.scheduler.has_pending_requests(), len(crawl.scheduler)) == (False, 1)


def test_a_long_queue_keeps_what_a_user_has_changed(rig, monkeypatch):
    monkeypatch.setattr(scheduler_module, "_MOST_KEPT", 0)
    crawl = Crawl(rig)
    crawl.want("/plain")
    crawl.want("/header", headers={"X-Mine": "1"})
    crawl.want("/rewritten", url=url_of("/elsewhere"))
    plain, with_header, rewritten = crawl.take_all()
    assert (plain.url, plain.callback) == (url_of("/plain"), rig.spider.parse)
    assert with_header.headers["X-Mine"] == b"1"
    assert (rewritten.url, state_of(rewritten).url) == (url_of("/elsewhere"), url_of("/rewritten"))


def test_a_users_requests_pass_the_duplicate_filter(rig):
    scheduler, url = Crawl(rig).scheduler, url_of("/own")
    requests = [Request(url), Request(url), Request(url, dont_filter=True)]
    assert [scheduler.enqueue_request(request) for request in requests] == [True, False, True]
    assert list(iter(scheduler.next_request, None)) == [requests[0], requests[2]]


def test_a_new_address_is_queued_once_however_often_its_request_comes(rig):
    crawl = Crawl(rig)
    crawl.frontier.want(url_of("/a"), LINK, 1)
    [request] = crawl.new_requests()
    assert [crawl.scheduler.enqueue_request(each) for each in (request, request.copy())] == [True, False]
    assert crawl.take_all() == [request]


def test_lost_requests_are_excluded_and_give_their_room_back(make_rig):
    crawl = Crawl(rig := make_rig(per_host=1))
    crawl.want("/1", "/2", "/3")
    crawl.frontier.want(url_of("/filtered"), LINK, 1)
    lost = urls(crawl.new_requests() + crawl.take_all())
    assert not crawl.scheduler.has_pending_requests()  # or the spider would never be idle

    crawl.scheduler.give_up_on_lost_requests()

    assert [rig.scan.store.addresses.why_skipped(url) for url in lost] == [Skip.EXCLUDED] * 3
    assert urls(crawl.take_all()) == [url_of("/3")]
