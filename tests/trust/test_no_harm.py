import base64
import gzip
import itertools
import time
import zlib
from urllib.parse import quote

from tests.support.web import Serve, anchors, moved

PASSWORD, SESSION = "pw-93/17", "s3ss10n-4417"
BASIC = base64.b64encode(f"editor:{PASSWORD}".encode()).decode()


def test_secrets_go_to_the_starts_origin_only_and_are_never_written(web, make_web, scan):
    def for_members(answer):
        sent = (f"Basic {BASIC}", f"id={SESSION}")
        return lambda visit: (
            answer
            if (visit.headers.get("authorization"), visit.headers.get("cookie")) == sent
            else Serve(status=401)
        )

    other_port = make_web()
    outside = [web.page("sub.site/"), web.page("www.site/"), other_port.page("/")]
    web.otherwise("site", for_members(Serve(status=404)))
    web.serve("/out", for_members(moved(web.page("other/landing"))))
    web.serve("/echo", for_members(moved(web.url(f"other/?id={SESSION}"))))
    home = (
        anchors("/gone", "/out", "/echo", f"/a;jsessionid={SESSION}", *outside) + f"<a href=/b>{SESSION}</a>"
    )
    web.serve("/", for_members(Serve(home)))
    start = web.home.replace("//", "//editor:pw-93%2F17@")

    result = scan.finish(
        scan.launch("-L", "DEBUG", "-O", "rows.jsonl", start=start, header=f"cookie: id={SESSION}")
    )

    assert result.reasons == {
        web.url("/gone"): "not_found",
        web.url("/b"): "not_found",
        web.url("/out"): "redirect",
    }
    elsewhere = [visit for visit in web.visits if visit not in web.visits_to("site")] + other_port.visits
    assert len(elsewhere) >= 4
    written = b"".join(file.read_bytes() for file in scan.folder.rglob("*") if file.is_file())
    for secret in (PASSWORD, "pw-93%2F17", BASIC, SESSION):
        assert secret not in f"{elsewhere}{result.stdout}{result.stderr}{written}"


def test_a_bad_header_is_not_repeated(scan):
    assert SESSION not in scan.refused(header=f"Bearer {SESSION}")


def test_links_that_act_are_not_requested(web, scan):
    by_address = [web.url(path) for path in ("/logout", "/x?_wpnonce=1")]
    by_markup = '<a href="/users/7" data-method="DELETE">x</a><a href="/wipe" data-confirm="Sure?">x</a>'
    shown_too = '<a href="/users/8" data-turbo-method="delete">x</a><a href="/users/8">show</a>'
    web.page("/", *by_address, web.serve("/leave", moved("/sign-out")), html=by_markup + shown_too)

    result = scan(header="Cookie: id=1")

    unsafe = [*by_address, web.url("/users/7"), web.url("/wipe"), web.url("/leave")]
    assert (result.not_checked, result.ending) == (dict.fromkeys(unsafe, "unsafe"), (True, None))
    assert [path for path in [*unsafe, "/sign-out"] if web.methods(path)] == [web.url("/leave")]
    assert result.reasons.keys() == {web.url("/users/8")}
    # Without a sign-in, there is no session to end.
    assert scan().not_checked.keys() == {web.url(path) for path in ("/users/7", "/wipe", "/x?_wpnonce=1")}


def test_bodies_without_end_cost_a_row_and_little_memory(web, scan):
    packer = zlib.compressobj(9, wbits=31)
    bomb = b"".join(packer.compress(b" " * 2**20) for _ in range(500)) + packer.flush()
    pages = [
        web.serve("/bomb", body=bomb, headers={"Content-Encoding": "gzip"}),
        web.serve("/flood", stream=lambda: itertools.repeat(b" " * 2**16)),
        web.serve("/drip", stream=lambda: (time.sleep(0.2) or b" " for _ in itertools.count())),
    ]
    only_tested = [web.serve(f"other/{n}", web.routes[page]) for n, page in enumerate(pages)]
    web.page("/", *pages, *only_tested)
    scan.patch(
        "import atexit, pathlib, linkcheck.transport.bodies as bodies\n"
        "bodies.MAX_SECONDS = 4\n"
        "peak = lambda: pathlib.Path('/proc/self/status').read_text().split('VmHWM:')[1].split()[0]\n"
        "atexit.register(lambda: pathlib.Path('peak_kb').write_text(peak()))"
    )

    assert scan(inspect="true").reasons == dict.fromkeys(pages, "unreadable")
    assert int((scan.folder / "peak_kb").read_text()) < 350_000


def test_a_secret_is_hidden_however_the_site_spells_it(web, scan):
    secret = "s3cr3t+To/ken99=="
    spellings = [
        quote(secret),
        quote(secret, "").replace("%2B", "%2b"),
        quote(quote(secret, "")),
        secret.replace("+", "&#43;"),
    ]
    links = anchors(*(web.url(f"other/?k={spelling}") for spelling in spellings))
    web.serve(
        "/", body=links.encode("utf-16"), headers={"Refresh": f"9; url={web.url('other/r')}?k={secret}"}
    )
    web.serve("/sitemap.xml", body=gzip.compress(web.url(f"/listed?k={secret}").encode()), type="text/plain")

    result = scan(header=f"Authorization: Bearer {secret}")

    assert (web.visits_to("other"), set(result.not_checked.values())) == ([], {"unsafe"})
    assert not any(b"s3cr3t" in file.read_bytes() for file in scan.out.iterdir())


def test_a_session_that_ends_makes_the_scan_incomplete_until_it_is_renewed(web, scan):
    def for_members(visit):
        return Serve() if visit.headers["cookie"] == "id=new" else moved("/login", 302)

    web.page("/login")
    web.page("/", *(web.serve(f"/{n}", for_members) for n in range(4)))

    result = scan(header="Cookie: id=old")
    assert result.ending == (False, "blocked")
    assert "the session may have ended" in result.stdout

    result = scan(header="Cookie: id=new", resume="true")
    assert (result.rows, result.ending) == ({}, (True, None))


def test_a_page_that_exhausts_the_parser_costs_one_row_and_no_other_page(web, scan):
    # The parser copies each open element into each paragraph: 25 million of them.
    bomb = web.serve("/bomb", body="<p>" + "".join(f"<b x={n}>" for n in range(5000)) + "<p>x" * 5000)
    web.page("/", bomb, *(web.page(f"/{n}", f"/gone/{n}") for n in range(20)))

    assert scan().reasons == {bomb: "unreadable"} | {web.url(f"/gone/{n}"): "not_found" for n in range(20)}
