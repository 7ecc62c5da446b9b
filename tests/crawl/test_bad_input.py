import pytest

from tests.support.web import Serve, free_port, moved


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (Serve(status=404), "page not found (404)"),
        (Serve(status=403), "denied access"),
        (Serve(type="application/pdf"), "not a web page but application/pdf"),
        (moved("/"), "redirects in a loop"),
    ],
)
def test_a_start_that_is_no_page(web, scan, answer, words):
    web.serve("/", answer)

    assert words in scan.refused()
    assert not scan.out.exists()


def test_a_start_that_cannot_be_reached(scan):
    assert "no such domain" in scan.refused(start="unregistered.test")
    assert "refused the connection" in scan.refused(start=f"localhost:{free_port()}")


def test_the_deadline_covers_the_start(web, scan):
    web.serve("/", delay=100)

    assert "the deadline came first" in scan.refused(deadline=1, timeout=100)


def test_a_start_that_redirects_to_what_is_excluded(web, scan):
    web.serve("/", moved(web.page("/secret")))

    assert "exclude matches" in scan.refused(exclude="secret")
    assert web.methods("/secret") == []


def test_bad_options_are_refused_before_any_request(web, scan):
    assert "no start address" in scan.refused(start=None)
    assert "max_pagse" in scan.refused(max_pagse=5)
    assert "no option 'name'" in scan.refused(name="x")
    assert "exclude matches it" in scan.refused(exclude="site")
    assert web.visits == []


def test_places_that_cannot_be_written_are_refused_before_any_request(web, scan):
    (scan.folder / "file").touch()

    assert "Cannot write to file/out" in scan.refused(out="file/out")
    assert "Cannot write the feed file/rows.jsonl" in scan.refused("-O", "file/rows.jsonl")
    assert "Cannot write the log file/log" in scan.refused("--logfile", "file/log")
    assert web.visits == []


def test_a_report_that_cannot_be_written_fails_the_scan(web, scan):
    web.page("/")
    (scan.out / "report.json").mkdir(parents=True)

    assert "report.json is a folder" in scan.refused()
    assert not (scan.out / "report.html").exists()


@pytest.mark.parametrize(
    ("module", "function"),
    [
        ("spiders.reader", "read_html"),
        ("scheduler.recorder", "Recorder._store_result"),
        ("middlewares.retry", "_is_transient"),
        ("store.queue", "Queue.add"),
        ("store.queue", "Queue.take"),
        ("report.coverage", "causes"),
    ],
)
def test_a_crash_fails_the_scan_and_keeps_the_last_report(web, scan, module, function):
    web.page("/", web.page("/next", "/gone"))
    scan("-O", "rows.jsonl")
    files = [*scan.out.glob("report.*"), scan.folder / "rows.jsonl"]
    before = [file.read_bytes() for file in files]
    scan.patch(
        f"import linkcheck.{module} as module\n"
        f"real = module.{function}\n"
        "def crash(*arguments, **named):\n"
        "    if '/next' in str(arguments) or 'Store' in str(arguments): raise KeyError('boom')\n"
        "    return real(*arguments, **named)\n"
        f"module.{function} = crash"
    )

    assert "internal error (KeyError: 'boom')" in scan.refused("-O", "rows.jsonl")
    assert [file.read_bytes() for file in files] == before


def test_a_malformed_page_costs_one_row(web, scan):
    pages = [
        web.serve("/damaged", body=b"\x1f\x8bnot gzip at all", headers={"Content-Encoding": "gzip"}),
        web.serve("/twice", body=b"\x1f\x8b", headers={"Content-Encoding": "gzip, gzip"}),
        web.serve("/cut", raw=b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Length: 99\r\n\r\n<p>"),
    ]
    pages.append(web.page("/huge-number", html=f"<style>a {{ x: url(x) {'9' * 5000} }}</style>"))
    odd_type = web.serve("/odd", body="<a href=/gone>", type="text/html; charset=\xff")
    web.page("/", *pages, odd_type)

    assert scan().reasons == dict.fromkeys(pages, "unreadable") | {web.url("/gone"): "not_found"}
