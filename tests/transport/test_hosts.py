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


def test_concurrency_caps_all_hosts_together(web, scan):
    web.page("/", *(web.serve(f"h{n}/", delay=0.5) for n in range(12)))

    scan(concurrency=3)

    times = [visit.time for visit in web.visits if visit.method == "HEAD"]
    assert all(later - earlier > 0.45 for earlier, later in zip(times, times[3:], strict=False))


def test_many_hosts_fit_into_few_file_descriptors_and_slow_look_ups_do_not_queue(web, scan):
    web.page("/", *(web.serve(f"h{n}/") for n in range(590)))
    scan.patch(
        "import resource, socket, time\n"
        "resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256))\n"
        "look_up = socket.getaddrinfo\n"
        "socket.getaddrinfo = lambda *a, **k: time.sleep(0.5) or look_up(*a, **k)"
    )

    result = scan(timeout=3)

    assert (result.rows, result.report["stats"]["checked"]) == ({}, 591)
    assert result.report["stats"]["requests"] == len(web.visits) == 594
