"""Makes pages with every kind of reference and fault. Our rows must be what fails in Chromium."""

import base64
import io
import itertools
import random
import wave
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import pytest
from playwright.sync_api import Error as BrowserError
from playwright.sync_api import sync_playwright

from tests.support.web import Serve, moved

PNG = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg=="
)
CORS = {"Access-Control-Allow-Origin": "*"}


def silence():
    with wave.open(file := io.BytesIO(), "wb") as sound:
        sound.setparams((1, 1, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(800))
    return file.getvalue()


class Reference(NamedTuple):
    markup: str
    type: str
    body: str | bytes
    has_loaded: str  # an expression in which `node` is the element


IMAGE = ("image/png", PNG, "node.naturalWidth > 0")
SCRIPT = ("text/javascript", "window.{id}_ran = true", "window.{id}_ran === true")
STYLE = (
    "text/css",
    "html {{ --{id}: 1 }}",
    "getComputedStyle(document.body).getPropertyValue('--{id}') == 1",
)
REFERENCES = {
    "img": Reference('<img id={id} src="{url}">', *IMAGE),
    "img without a referrer": Reference('<img id={id} referrerpolicy=no-referrer src="{url}">', *IMAGE),
    "srcset": Reference('<img id={id} srcset="{url} 1x">', *IMAGE),
    "picture": Reference('<picture><source srcset="{url}"><img id={id}></picture>', *IMAGE),
    "picture's img": Reference('<picture><img id={id} src="{url}"></picture>', *IMAGE),
    "svg": Reference(
        '<img id={id} src="{url}">',
        "image/svg+xml",
        '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>',
        IMAGE[2],
    ),
    "image button": Reference(
        '<input id={id} type=image onload="this.loaded = true" src="{url}">',
        "image/png",
        PNG,
        "node.loaded === true",
    ),
    "svg image": Reference(
        '<svg><image id={id} onload="this.loaded = true" href="{url}"/></svg>',
        "image/png",
        PNG,
        "node.loaded === true",
    ),
    "font": Reference(
        '<style>@font-face {{ font-family: {id}; src: url("{url}") }}</style><p style="font-family: {id}">Text',
        "font/ttf",
        min(
            Path("/usr/share/fonts").rglob("*.ttf"),
            key=lambda each: each.stat().st_size,
            default=Path(__file__),
        ).read_bytes(),
        "[...document.fonts].some(each => each.family == '{id}' && each.status == 'loaded')",
    ),
    "video source": Reference(
        '<video id={id} preload=auto><source src="{url}"></video>',
        "audio/wav",
        silence(),
        "node.readyState > 0",
    ),
    "script": Reference('<script src="{url}"></script>', *SCRIPT),
    "module": Reference('<script type=module src="{url}"></script>', *SCRIPT),
    "stylesheet": Reference('<link rel=stylesheet href="{url}">', *STYLE),
    "import": Reference('<style>@import "{url}";</style>', *STYLE),
    "audio": Reference(
        '<audio id={id} preload=auto src="{url}"></audio>', "audio/wav", silence(), "node.readyState > 0"
    ),
    "frame": Reference(
        '<iframe src="{url}"></iframe>',
        "text/html",
        "<script>parent.postMessage('{id}', '*')</script>",
        "framed.has('{id}')",
    ),
    "link": Reference('<a href="{url}">A link</a>', "text/html", "<p>A page", ""),
}
ANY_REFERENCE = (
    *(
        "none",
        "404",
        "410",
        "no such domain",
        "redirect",
        "redirect to 404",
        "loop",
        "7 redirects",
        "25 redirects",
    ),
    *("http", "http only", "redirect to http"),
)
LOADED_ONLY = ("web page", "text/plain", "nosniff", "octet-stream", "barred", "needs referer")
PAGES = {
    "plain": ("<!doctype html>", {}),
    "quirks": ("", {}),
    "upgrading": ("<!doctype html>", {"Content-Security-Policy": "upgrade-insecure-requests"}),
    "upgrading by meta": (
        '<!doctype html><meta http-equiv=Content-Security-Policy content="upgrade-insecure-requests">',
        {},
    ),
    "same-origin": ("<!doctype html>", {"Referrer-Policy": "same-origin"}),
    "no-referrer": ("<!doctype html><meta name=referrer content=no-referrer>", {}),
}
HAS_SETTLED = """document.fonts.status == 'loaded' && [...document.querySelectorAll('audio, video')].every(
    each => each.readyState || each.error || each.networkState == each.NETWORK_NO_SOURCE)"""
LISTEN = "window.framed = new Set(); addEventListener('message', event => framed.add(event.data))"


def faults_of(kind):
    if kind in ("link", "frame"):
        return ANY_REFERENCE
    return (*ANY_REFERENCE, *LOADED_ONLY, *["empty"] * REFERENCES[kind].type.startswith("image/"))


def serve(secure, web, address, good, fault):
    """Returns the address to refer to."""

    def is_from_the_site(visit):
        return visit.headers.get("referer", "").startswith(secure.home)

    def hop(to, at=address):
        return secure.serve(at, replace(moved(to, 302), headers=CORS | {"Location": to}))

    answers = {
        "none": good,
        "404": Serve(status=404),
        "410": Serve(status=410),
        "web page": Serve("<!doctype html><h1>Welcome</h1>", headers=CORS),
        "empty": replace(good, body=""),
        "text/plain": replace(good, type="text/plain"),
        "nosniff": replace(good, type="text/plain", headers=CORS | {"X-Content-Type-Options": "nosniff"}),
        "octet-stream": replace(good, type="application/octet-stream"),
        "barred": lambda visit: Serve(status=403) if is_from_the_site(visit) else good,
        "needs referer": lambda visit: good if is_from_the_site(visit) else Serve(status=403),
    }
    if fault in answers:
        return secure.serve(address, answers[fault])
    if fault.endswith("redirects"):
        url = secure.serve(f"{address}-end", good)
        for n in range(int(fault.split()[0])):
            url = hop(url, f"{address}-{n}")
        return url
    return {
        "no such domain": lambda: f"https://unregistered.test/{address}",
        "redirect": lambda: hop(secure.serve(f"{address}-end", good)),
        "redirect to 404": lambda: hop(secure.url(f"{address}-end")),
        "loop": lambda: hop(secure.url(address)),
        "http": lambda: secure.serve(address, good).replace("https:", "http:"),
        "http only": lambda: web.serve(address, good),
        "redirect to http": lambda: hop(web.serve(f"{address}-end", good)),
    }[fault]()


def make_site(secure, web, seed):
    """Returns each page's cases: an address, its description and the test of whether it has loaded."""
    cases = [(kind, fault) for kind in REFERENCES for fault in faults_of(kind)]
    chance, pages, numbers = random.Random(seed), {}, itertools.count()
    for name, (beginning, headers) in PAGES.items():
        markup, expected = [], []
        for kind, fault in cases if name == "plain" else chance.sample(cases, 100):
            if kind == "link" and fault == "http":
                continue  # the https port speaks no http
            reference, name_id, host = REFERENCES[kind], f"r{next(numbers)}", chance.choice(["", "other"])
            body = reference.body.format(id=name_id) if isinstance(reference.body, str) else reference.body
            address = f"{host}/{name_id}{'.svg' if kind == 'svg' else ''}"
            url = serve(secure, web, address, Serve(body, type=reference.type, headers=CORS), fault)
            markup.append(reference.markup.format(id=name_id, url=url))
            test = reference.has_loaded.format(id=name_id)
            has_loaded = test and f"(node => {test})(document.getElementById('{name_id}'))"
            expected.append((url, f"{name} page, {kind} on {host or 'the site'}: {fault}", has_loaded))
        page = f"{beginning}<title>{name}</title><body>{''.join(markup)}"
        pages[secure.serve(f"/{name.replace(' ', '-')}", body=page, headers=headers)] = expected
    secure.page("/", *pages)
    return pages


def failing_in_chromium(chromium, pages):
    rules = "--host-resolver-rules=MAP unregistered.test ~NOTFOUND, MAP *.test 127.0.0.1, MAP * ~NOTFOUND"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=[rules, "--no-proxy-server"])
        context = browser.new_context(ignore_https_errors=True)
        context.add_init_script(LISTEN)
        tab = context.new_page()
        for page, cases in pages.items():
            tab.goto(page, wait_until="load", timeout=90_000)
            tab.wait_for_function(HAS_SETTLED)
            loaded = tab.evaluate(f"[{','.join(test or 'true' for _, _, test in cases)}]")
            yield from (url for (url, _, _), has_loaded in zip(cases, loaded, strict=True) if not has_loaded)
            yield from (url for url, _, test in cases if not test and not opens(context, url))


def opens(context, url):
    tab = context.new_page()
    try:
        return tab.goto(url).ok
    except BrowserError:
        return False
    finally:
        tab.close()


@pytest.mark.long
def test_our_rows_are_what_fails_in_chromium(secure, web, scan, chromium):
    pages = make_site(secure, web, seed=15)
    described = {url: description for cases in pages.values() for url, description, _ in cases}
    failing = set(failing_in_chromium(chromium, pages))

    scan.set_constant("linkcheck.throttle.implicit_limits.THROTTLING_STATUSES", ())  # the 403s here are meant
    result = scan(profile="full")

    broken = {url for url, row in result.rows.items() if row["list"].startswith("broken")}
    # A 403 that no other Referer explains may be meant for scripts alone.
    denied = {url for url, row in result.rows.items() if row["reason"] == "blocked"}
    false_alarms = [f"false alarm: {described.get(url, url)}" for url in (broken | denied) - failing]
    misses = [f"miss: {described[url]}" for url in failing - broken - denied]
    assert not false_alarms + misses, "\n".join(sorted(false_alarms + misses))
    assert {described[url].rpartition(": ")[2] for url in denied} <= {"barred", "needs referer"}
    assert len(described) / 3 < len(failing) < len(described)
    assert result.ending == (True, None)
