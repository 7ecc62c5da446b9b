import tomllib
from datetime import date

import pytest

from linkcheck.core.errors import ScanError
from linkcheck.report.baseline import Baseline
from tests.support.web import moved

TODAY = date(2027, 1, 2)
CLEAN = '[[known]]\nurl = "/café"\nreason = "Ticket 7"\nexpires = 2027-01-02\n'


def test_known_failures_are_shown_but_do_not_fail(web, scan):
    web.page("/", "/debt", web.url("other/debt"), "http://[bad")
    assert "There is no baseline known.toml" in scan.command(web.home, "--baseline", "known.toml").stderr
    assert scan.command(web.home, "--baseline", "known.toml", "--update-baseline").status == 0

    result = scan.command(web.home, "--baseline", "known.toml")
    assert (result.status, len(result.rows), result.stdout.count("(known)")) == (0, 3, 3)

    web.page("/", "/debt", "/fresh")
    result = scan.command(web.home, "--baseline", "known.toml")
    assert (result.status, [url for url, row in result.rows.items() if row["fails"]]) == (
        1,
        [web.url("/fresh")],
    )


def test_an_update_keeps_what_people_wrote_and_drops_only_what_is_fixed(web, scan):
    entries = {
        "/stays": 'reason = "Ticket 7"  # ask legal\n',
        "/fixed": "",
        "/unseen": "",
        "/lapsed": "expires = 2020-01-01\n",
    }
    scan.write(
        {
            "known.toml": "# Ours\n"
            + "".join(f'[[known]]\nurl = "{url}"\n{rest}' for url, rest in entries.items())
        }
    )
    web.page("/", "/stays", web.page("/fixed"), "/lapsed", "/fresh", web.page("/deep", "/unseen"))

    result = scan.command(web.home, "--baseline", "known.toml", "--update-baseline", "--exclude", "deep")

    written = (scan.folder / "known.toml").read_text()
    assert [entry["url"] for entry in tomllib.loads(written)["known"]] == [
        "/stays",
        "/unseen",
        "/lapsed",
        "/fresh",
    ]
    assert written.startswith('# Ours\n[[known]]\nurl = "/stays"\nreason = "Ticket 7"  # ask legal')
    assert (result.status, "1 entry in known.toml expired" in result.stdout) == (1, True)
    assert "(known: Ticket 7)" in result.stdout


def known_after_update(scan, *words):
    scan.command(*words, "--baseline", "known.toml", "--update-baseline")
    return tomllib.loads((scan.folder / "known.toml").read_text()).get("known", [])


def test_an_entry_stays_while_the_page_that_may_hold_it_cannot_be_read(web, scan):
    scan.write({"known.toml": CLEAN.replace("2027", "2999")})
    web.page("/", web.serve("/a", status=401))
    assert [entry["reason"] for entry in known_after_update(scan, web.home)] == ["Ticket 7"]
    web.page("/a")
    assert known_after_update(scan, web.home) == []


def test_an_expired_entry_does_not_keep_a_fixed_one(web, scan):
    scan.write({"known.toml": CLEAN + '[[known]]\nurl = "/lapsed"\nexpires = 2020-01-01\n'})
    web.page("/", "/lapsed")
    assert [entry["url"] for entry in known_after_update(scan, web.home)] == ["/lapsed"]


def test_one_file_serves_each_copy_of_the_site(web, scan):
    page = "<a href=gone>x</a>"
    scan.write({"public/index.html": page})
    published = ("--site-url", "https://example.test/docs/")
    assert known_after_update(scan, "./public") == [{"url": "/gone"}]
    assert known_after_update(scan, "./public", *published) == [{"url": "/gone"}]

    staging = web.serve("/preview/", body=page)
    moving = web.serve("other/", moved(web.serve("/", body=page)))
    for number, words in enumerate([(staging, *published), (moving,)]):
        flags = ["--out", number, "--baseline", "known.toml", "--allow-networks", "127.0.0.1/32"]
        result = scan.run("linkcheck", *words, *flags)
        assert (result.status, result.stdout.count("(known)")) == (0, 1)


def test_the_file_is_not_written_over(scan):
    scan.write({"known.toml": CLEAN, "public/index.html": ""})
    result = scan.command("./public", "--baseline", "known.toml", "--markdown", "./known.toml")
    assert (result.status, "name the same file" in result.stderr) == (2, True)


def load(tmp_path, saved):
    (tmp_path / "known.toml").write_bytes(saved.encode() if isinstance(saved, str) else saved)
    baseline = Baseline(tmp_path / "known.toml", updating=False, today=TODAY)
    baseline.place_at("https://example.com/")
    return baseline


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        CLEAN.replace("url", "URL")
        .replace("known", "Known")
        .replace("/café", " HTTPS://Example.com/caf%C3%A9 "),
        CLEAN.replace("2027-01-02", '"2027/01/02"'),
        CLEAN.replace("2027-01-02", "2027-01-02T10:00:00Z"),
        CLEAN + '[[known]]\nurl = "http://[\u2028"',
        'known = [{url = "/café", reason = "Ticket 7"}]',
    ],
    ids=range(7),
)
def test_it_reads_the_same_however_it_was_saved(tmp_path, saved):
    assert load(tmp_path, saved).reason_for("https://example.com/caf%C3%A9", fails=True) == "Ticket 7"


@pytest.mark.parametrize(
    ("saved", "words"),
    [
        (CLEAN.replace("2027-01-02", '"01/02/2027"'), "Entry 1 .* write the date as 2027-12-31"),
        (CLEAN.replace("2027-01-02", "1.2.2027"), "line 4 .* write a date as"),
        (CLEAN.replace("expires", "expiry"), "has 'expiry'"),
        ("[[known]]\nreason = 'x'", "has no url"),
        ("[known]\nurl = '/a'", "nothing but"),
    ],
)
def test_a_bad_file_gets_its_cause(tmp_path, saved, words):
    with pytest.raises(ScanError, match=words):
        load(tmp_path, saved)
