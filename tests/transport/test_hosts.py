def test_four_connections_a_host_and_no_host_waits_for_another(web, scan):
    slow = [web.serve(f"slow/{n}", delay=0.4) for n in range(40)]  # four seconds in all, over the time-out
    quick = [web.serve(f"h{n}/") for n in range(20)]
    web.page("/", *slow, *quick)

    assert scan(timeout=2).rows == {}
    assert web.most_at_once["slow.test"] == 4
    order = [visit.url for visit in web.visits]
    assert max(map(order.index, quick)) < order.index(slow[20])


def test_rate_spaces_the_requests_to_each_host(web, scan):
    web.page("/", *(web.serve(f"other/{n}") for n in range(11)))

    scan(rate=5)

    visits = web.visits_to("other")
    assert visits[-1].time - visits[0].time > 1.8
