"""What each host answers, from real files and without a scan."""

import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from linkcheck.build_folder import vercel_patterns
from linkcheck.build_folder.files import BuildFolder
from linkcheck.build_folder.patterns import InvalidRuleError
from linkcheck.core.errors import ScanError

SITE = "https://site.test"
PAGES = ("index.html", "page.html", "guide/index.html")
CLOUDFLARE = {"wrangler.toml": 'pages_build_output_dir = "./public"'}
TOML_RULE = '[[redirects]]\nfrom = "/a"\nto = "/b"\n'


def build(root, files, folder="public", url=f"{SITE}/"):
    for name, text in ({f"{folder}/{page}": "" for page in PAGES} | {".git": ""} | files).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return BuildFolder(root / folder, url)


def answer(folder, path):
    route = folder.router.route(SITE + path)
    return route.file.name if route.file else f"{route.status} {route.location}".strip()


def vercel(**settings):
    return {"vercel.json": json.dumps(settings, indent=1)}


def rule(source, destination, **more):
    return {"source": source, "destination": destination, **more}


@pytest.mark.parametrize(
    ("rules", "path", "on_netlify", "on_cloudflare"),
    [
        ("/a /b", "/a?x=1", "301 /b?x=1", "302 /b?x=1"),
        ("/a /b#c 308 # why", "/a?x=1", "308 /b?x=1#c", "308 /b?x=1#c"),
        ("/a /b", "/a/", "301 /b", "404"),
        ("/a /b", "/A", "404", "404"),
        ("/a/* /b/:splat 301\n/a/x /c 301", "/a/x", "301 /b/x", "301 /b/x"),
        ("/a/* /b/:splat", "/a", "301 /b/", "404"),
        ("/a* /b/:splat 301", "/a/x", "301 /b/x", "301 /b//x"),
        ("/a/:id/:idea /:idea/:id 301", "/a/1/2", "301 /2/1", "301 /2/1"),
        ("/a/*.html /b/:splat 301", "/a/x.html", "301 /b/x", "301 /b/x"),
        ("/café /b 301", "/caf%c3%a9", "301 /b", "301 /b"),
        ("/page /b", "/page", "page.html", "302 /b"),
        ("/page /b 301!", "/page", "301 /b", "page.html"),
        ("/a /b", "/page/", "301 /page", "301 /page"),
        ("/a /page 200", "/a", "page.html", "page.html"),
        ("/a /nothing 200", "/a", "404", "404"),
        ("/a/* /guide/index.html 200", "/a/x", "guide/index.html", "404"),
        ("/a /page.html 410", "/a", "410", "404"),
        ("/a id=:id /b/:id", "/a?id=7", "301 /b/7", "404"),
        ("/a id=:id /b/:id", "/a", "404", "404"),
        ("/a /fr 302 Language=fr\n/a /en 302", "/a", "302 /en", "302 /en"),
        (f"{SITE}/a /b", "/a", "301 /b", "404"),
        ("https://old.test/* /b 301!", "/page", "page.html", "page.html"),
        (f"{SITE}/* https://www.site.test/:splat 301!", "/page", "page.html", "page.html"),
        ("/a /.netlify/functions/f 200", "/a", "None", "404"),
    ],
)
def test_redirects_is_read_as_each_host_does(tmp_path, rules, path, on_netlify, on_cloudflare):
    files = {"public/_redirects": rules}
    assert answer(build(tmp_path, files), path) == on_netlify
    assert answer(build(tmp_path, files | CLOUDFLARE), path) == on_cloudflare


@pytest.mark.parametrize(
    ("settings", "path", "expected"),
    [
        ({"redirects": [rule("/page", "/b")]}, "/page", "308 /b"),
        ({"redirects": [rule("/a", "/b")]}, "/a/", "404"),
        ({"redirects": [rule("/a/:p*", "/b/:p*", permanent=False)]}, "/a/x/y", "307 /b/x/y"),
        ({"redirects": [rule("/a/(.*)", "/b/$1", statusCode=301)]}, "/a/x", "301 /b/x"),
        ({"redirects": [rule(r"/a/:n(\d{1,})", "/b/:n")]}, "/a/x", "404"),
        ({"redirects": [rule("/a{-:n}?", "/b/:n")]}, "/a-1", "308 /b/1"),
        ({"redirects": [rule("/a", "/b", has=[{"type": "cookie", "key": "k"}])]}, "/a", "404"),
        ({"redirects": [rule("/a", "/b/:k", has=[{"type": "query", "key": "k"}])]}, "/a?k=1", "308 /b/1"),
        ({"rewrites": [rule("/((?!api/).*)", "/index.html")]}, "/x", "index.html"),
        ({"rewrites": [rule("/((?!api/).*)", "/index.html")]}, "/api/x", "404"),
        ({"rewrites": [rule("/(.*)", "/index.html")]}, "/page.html", "page.html"),
        ({"rewrites": [rule("/a", "/b"), rule("/b", "/page.html")]}, "/a", "page.html"),
        ({"cleanUrls": True}, "/page.html", "308 /page"),
        ({"cleanUrls": True}, "/index.html", "308 /"),
        ({"cleanUrls": True, "trailingSlash": True}, "/page/", "page.html"),
        ({"trailingSlash": True}, "/guide", "308 /guide/"),
        ({"trailingSlash": False}, "/guide/", "308 /guide"),
        ({"trailingSlash": False}, "/guide", "guide/index.html"),
    ],
)
def test_vercel_json(tmp_path, settings, path, expected):
    assert answer(build(tmp_path, vercel(**settings)), path) == expected


def test_redirects_comes_before_netlify_toml(tmp_path):
    forced = '[[redirects]]\nfrom = "/page"\nto = "/d"\nstatus = 302\nforce = true\n'
    folder = build(tmp_path, {"public/_redirects": "/a /c", "netlify.toml": TOML_RULE + forced})
    assert (answer(folder, "/a"), answer(folder, "/page")) == ("301 /c", "302 /d")


@pytest.mark.parametrize(
    ("folder", "settings", "others", "belongs"),
    [
        ("public", "", [], True),
        ("public", 'publish = "./public/"', [], True),
        ("public", 'publish = "dist"', [], False),
        ("web/dist", 'base = "web"\npublish = "dist"', ["web/package.json"], True),
        ("web/dist", 'base = "web"', ["web/package.json"], True),
        ("web/dist", "", ["web/package.json"], False),
        ("web/dist", 'publish = "web/dist"', ["web/.git"], False),
        ("a/b/c/d", "", [], False),
    ],
)
def test_a_file_above_counts_only_if_it_belongs_to_the_build(tmp_path, folder, settings, others, belongs):
    files = {"netlify.toml": f"[build]\n{settings}\n{TOML_RULE}"} | dict.fromkeys(others, "")
    assert bool(build(tmp_path, files, folder).router) == belongs


def test_rules_name_the_whole_path_of_a_site_with_a_base_path(tmp_path):
    rules = "/a /wrong\n/docs/a /docs/b\n/docs/c /page.html 200"
    folder = build(tmp_path, {"public/_redirects": rules}, "public/docs", f"{SITE}/docs/")
    assert (answer(folder, "/docs/a"), answer(folder, "/docs/c")) == ("301 /docs/b", "page.html")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_saved_on_windows(tmp_path, encoding):
    folder = build(tmp_path, {"public/_redirects": "/a\t/b\t302\r\n".encode(encoding)})
    assert answer(folder, "/a") == "302 /b"


@pytest.mark.parametrize(("name", "text"), [("netlify.toml", "\n[[redirects]\n"), ("vercel.json", "{\n,}")])
def test_a_malformed_file_is_named_with_its_line(tmp_path, name, text):
    with pytest.raises(ScanError, match=rf"{name} is not valid .*line 2"):
        build(tmp_path, {name: text}).notes()


def test_slow_and_huge_patterns_are_skipped_with_a_note(tmp_path):
    rules = [rule("/((?:a|aa)+)b", "/x"), rule("/((?:a{9999}){9999})", "/y"), rule("/:any", "/z")]
    folder = build(tmp_path, vercel(redirects=rules))
    assert answer(folder, f"/{'a' * 200}bc") == "308 /z"
    assert [note.partition("vercel.json")[2] for note in folder.notes()] == [
        ":9: its pattern is too large.",
        ":5: its pattern takes too long to match.",
    ]


WORDS = st.sampled_from(["a", "b", "ab"])
SOURCES = st.tuples(st.lists(WORDS | st.just(":"), min_size=1, max_size=3), st.booleans())


@given(st.lists(SOURCES, min_size=1, max_size=5), st.lists(WORDS, min_size=1, max_size=4))
def test_every_host_takes_the_first_rule_whose_segments_match(tmp_path_factory, sources, path):
    def matches(segments, has_splat):
        fits = len(path) > len(segments) if has_splat else len(path) == len(segments)
        return fits and all(each in (":", word) for each, word in zip(segments, path, strict=False))

    def rules(splat):
        for number, (segments, has_splat) in enumerate(sources):
            named = (f"/:p{index}" if each == ":" else f"/{each}" for index, each in enumerate(segments))
            yield "".join(named) + splat * has_splat, f"/to/{number}"

    expected = next((f"308 /to/{n}" for n, source in enumerate(sources) if matches(*source)), "404")
    on_netlify = "\n".join(f"{source} {target} 308" for source, target in rules("/:next/*"))
    on_cloudflare = "\n".join(f"{source} {target} 308" for source, target in rules("/*"))
    for files in (
        {"public/_redirects": on_netlify},
        {"public/_redirects": on_cloudflare} | CLOUDFLARE,
        vercel(redirects=[rule(*each) for each in rules("/:rest+")]),
    ):
        assert answer(build(tmp_path_factory.mktemp("site"), files), "/" + "/".join(path)) == expected


@given(st.text("/a:(){}*+?\\.[]|", max_size=12))
def test_any_vercel_source_is_a_pattern_or_is_refused(source):
    try:
        pattern = vercel_patterns.pattern_of(source)
    except InvalidRuleError:
        assert re.search(r"[:(){}*+?\\]", source)
    else:
        for path in ("", "/", "/a", "/a/a", "/a.a"):
            assert pattern.match(path) is None or path.startswith(pattern.prefix)


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("/Old/7", "301 /guide/7"),
        ("/page.html", "guide/index.html"),
        ("/guide/", "guide/index.html"),
        ("/retired", "410"),
        ("/form", "404"),
        ("/app/settings", "index.html"),
    ],
)
def test_vercels_routes_apply_in_their_phases(tmp_path, path, expected):
    routes = [
        {"src": "/(.*)", "headers": {"X-Frame-Options": "DENY"}, "continue": True},
        {"src": "^/old/(?<id>\\d+)$", "status": 301, "headers": {"Location": "/guide/$id"}},
        {"src": "/page.html", "dest": "/guide/index.html"},
        {"src": "/retired", "status": 410},
        {"src": "/form", "methods": ["POST"], "dest": "/page.html"},
        {"handle": "filesystem"},
        {"src": "/(app|guide)/.*", "dest": "/index.html"},
    ]
    assert answer(build(tmp_path, {"vercel.json": json.dumps({"routes": routes})}), path) == expected
