import threading
import time

from tests.support.web import Serve, anchors, wait_until


def test_when_no_other_host_can_be_reached_none_is_condemned(web, scan):
    outside = [f"http://h{n}.servfail.test/" for n in range(3)] + [
        f"http://h{n}.unregistered.test/" for n in range(2)
    ]
    web.page("/", "/gone", *outside)

    result = scan()

    assert result.reasons == {web.url("/gone"): "not_found"}
    assert (result.not_checked, result.ending) == (dict.fromkeys(outside, "offline"), (False, "offline"))

    web.page("/", *outside, web.page("other/"))
    assert scan().reasons == dict.fromkeys(outside, "dns")


def test_a_network_that_fails_midway_condemns_nothing(web, make_web, scan):
    internet = make_web()
    late = [internet.page(f"late{n}/") for n in range(3)]

    def after_the_outage(visit):
        wait_until(lambda: len(internet.visits) == 2)
        time.sleep(0.2)
        internet.close()
        return Serve(anchors(*late, "/gone"))

    web.page("/", internet.page("early1/"), internet.page("early2/"), web.serve("/slow", after_the_outage))
    scan.shorten_outage_wait()

    result = scan()

    assert result.reasons == {web.url("/gone"): "not_found"}
    assert (result.not_checked, result.ending) == (dict.fromkeys(late, "offline"), (False, "offline"))


def test_a_site_that_goes_down_is_not_a_site_of_broken_links(web, scan):
    pages = [web.serve(f"/{n}", delay=0.2) for n in range(40)]
    web.page("/", *pages)
    scan.shorten_outage_wait()
    process = scan.launch()
    wait_until(lambda: web.methods("/8"))
    web.close()

    result = scan.finish(process)

    assert (result.rows, result.ending) == ({}, (False, "offline"))
    assert result.not_checked[pages[-1]] == "offline"


def test_a_site_that_restarts_is_waited_for(web, make_web, scan):
    web.page("/", *(web.serve(f"/{n}", delay=0.2) for n in range(40)), "/gone")
    process = scan.launch()
    wait_until(lambda: web.methods("/8"))
    web.close()
    threading.Timer(6, lambda: make_web(port=web.port, routes=web.routes)).start()

    result = scan.finish(process)

    assert (result.reasons, result.ending) == ({web.url("/gone"): "not_found"}, (True, None))
