"""What a link with a slip in it was meant as."""

from hypothesis import given, settings
from hypothesis import strategies as st

from linkcheck.core import urls
from linkcheck.core.spelling import one_edit_apart
from linkcheck.suggestions.slips import corrections, may_be_a_slip
from tests.support.name_server import HAS_MX

SEEDED = settings(derandomize=True, deadline=None, max_examples=300)
PAGE = "https://site.test/docs/page"
WORDS = st.text("abhpst1", min_size=1, max_size=6)
HOSTS = st.builds("www.{}.{}".format, WORDS, st.sampled_from(["com", "test", "co.uk"]))
PATHS = st.lists(WORDS | WORDS.map("a_({})".format), min_size=1, max_size=3).map("/".join)
STARTS = [
    "https://",
    "",
    "htps://",
    "ttps://",
    "httsp://",
    "https//",
    "https;//",
    "http://https://",
    "/https://",
]
ENDS = ["", ".", ")", ").", "],", "%22", "%20", "”"]


@SEEDED
@given(HOSTS, PATHS, st.sampled_from(STARTS), st.sampled_from(ENDS))
def test_every_slip_is_undone_and_a_sound_link_has_none(host, path, start, end):
    meant, written = f"https://{host}/{path}", f"{start}{host}/{path}{end}"

    found = [each.link for each in corrections(written)]

    if written == meant:
        assert found == []
    else:
        assert meant in found
        address = urls.resolve(written, PAGE)
        assert address is None or may_be_a_slip(address)


@SEEDED
@given(
    st.lists(st.sampled_from([*":/.@()?&,%[ \\é", "http", "s", "mailto:", "www.", "a", "com"])).map("".join)
)
def test_any_text_has_a_few_corrections_that_differ_from_it(link):
    found = [each.link for each in corrections(link)]
    assert len(found) <= 5
    assert link not in found


@SEEDED
@given(st.text("ab", max_size=4), st.text("ab", max_size=4))
def test_one_edit(one, other):
    cuts = [(one[:at], one[at:]) for at in range(len(one) + 1)]
    edits = {
        left + new + right[dropped:] for left, right in cuts for new in ("", "a", "b") for dropped in (0, 1)
    }
    edits |= {left + right[:2][::-1] + right[2:] for left, right in cuts}
    assert one_edit_apart(one, other) == (other in edits - {one})


def test_files_are_not_taken_for_hosts():
    assert [corrections(link) for link in ("setup.py", "README.md", "v1.2/a", "logo@2x.png", "/a.com/b")] == [
        []
    ] * 5
    assert [each.is_doubtful for link in ("notes.org", "notes.org/a") for each in corrections(link)] == [
        True,
        False,
    ]


def test_only_what_works_is_suggested_and_gets_no_redirect_rule(web, scan, name_server):
    name_server.names["mx.example"] = HAS_MX
    other, own = web.page("other/x"), web.page("/own")
    meant = {
        other.replace("http", "htp") + "#part": f"{other}#part",
        f"http://{other}": other,
        other.replace(":", "", 1): other,
        f"{other}).": other,
        "/own.": own,
        "/Mercury_(planet": web.page("/Mercury_(planet)"),
        "info@mx.example": "mailto:info@mx.example",
        "mailto:info@mx,example?subject=Hi": "mailto:info@mx.example?subject=Hi",
        "info@gone.example": None,
        web.url("other/gone").replace("http", "htp"): None,
    }
    web.page("/", *meant)

    result = scan()

    assert {row["pages"][0]["raw"]: row["suggestion"].get("url") for row in result.rows.values()} == meant
    assert not any(row["suggestion"]["guess"] for row in result.rows.values())
    assert not list(scan.out.glob("*redirects*"))


def test_a_corrected_link_that_may_act_is_not_requested(web, scan):
    links = [
        web.page("other/confirm?token=9f8e7d6c5b4a39281706f5e4d3c2b1a0"),
        web.page("other/post/7/delete"),
    ]
    links.append(web.page("other/private").replace("//", "//ann:secret@"))
    web.page("/", *(link.replace("http", "htp") for link in links))

    result = scan()

    assert [row["suggestion"]["action"] for row in result.rows.values()] == ["leave"] * 3
    assert web.visits_to("other") == []
    assert "ann:secret" not in str(result.report)
