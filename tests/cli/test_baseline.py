import tomllib
from datetime import date

import pytest

from linkcheck.core.errors import ScanError
from linkcheck.report.baseline import Baseline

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


def load(tmp_path, saved):
    (tmp_path / "known.toml").write_bytes(saved.encode() if isinstance(saved, str) else saved)
    return Baseline(tmp_path / "known.toml", "https://example.com/", updating=False, today=TODAY)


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
        'known = [{url = "/café", reason = "Ticket 7"}]',
    ],
    ids=range(6),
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
