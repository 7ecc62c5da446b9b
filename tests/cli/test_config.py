from pathlib import Path

import pytest

from linkcheck.cli.config import options_from
from linkcheck.core.errors import ScanError

CLEAN = 'start = "example.com"\nmax_pages = 500\nexternal = false\nexclude = ["/café", \'\\.zip$\']\n'


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def configured(text, name="linkcheck.toml", **flags):
    Path(name).write_bytes(text.encode() if isinstance(text, str) else text)
    return options_from({key: [value] for key, value in flags.items()}, None)


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r").encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("max_pages = 500", 'Max-Pages = "500"').replace("false", '"No"'),
        "# Our settings\n\n[linkcheck]\n" + CLEAN,
        "[tool.linkcheck]\n" + CLEAN,
    ],
    ids=range(6),
)
def test_a_file_reads_the_same_however_it_was_saved(saved):
    expected = configured(CLEAN)

    assert configured(saved) == expected
    assert (expected.max_pages, expected.external, expected.exclude[0].pattern) == (500, False, "/café")


def test_pyproject_toml():
    assert (
        configured(
            "[project]\nname = 'x'\n[tool.ruff]\n[tool.linkcheck]\n" + CLEAN, "pyproject.toml"
        ).max_pages
        == 500
    )


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("start = “example.com”", "line 1 .*straight quotes"),
        ("\nstart = example.com", "line 2 .*put text in quotes"),
        ('exclude = ["\\.zip"]', "single quotes"),
        ("```toml\nmax_pages = 1\n```", "backticks"),
        ("max_pages\xa0= 1", "no-break space"),
        ("external = False", "lower case"),
        ("max_pagse = 5", "In linkcheck.toml: There is no option 'max_pagse'"),
        ("max_pages = 1.5", "In linkcheck.toml: The option max_pages must be"),
        ("max_pages = 1\nmax-pages = 2", "max_pages twice"),
        ("[limits]\nmax_pages = 1", "limits is a table"),
        ('header = "X-Key: ${NOT_SET}"', "environment variable NOT_SET"),
    ],
)
def test_a_bad_file_gets_its_cause(text, words):
    with pytest.raises(ScanError, match=words):
        configured(text)


def test_flags_override_the_environment_which_overrides_the_file(monkeypatch):
    monkeypatch.setenv("LINKCHECK_MAX_PAGES", "7")
    assert configured(CLEAN).max_pages == 7

    options = configured(CLEAN, max_pages="9", exclude="/more")
    assert (options.max_pages, len(options.exclude)) == (9, 3)


def test_secrets_come_from_the_environment_and_stay_with_the_files_site(monkeypatch):
    monkeypatch.setenv("TOKEN", "s3cr3t")
    text = 'start = "example.com"\nheader = "X-Key: ${TOKEN}"'

    assert (
        configured(text).header
        == configured(text, start="www.example.com/docs/").header
        == (("X-Key", "s3cr3t"),)
    )
    assert configured(text, start="example.org").header == ()


def test_a_local_copy_keeps_the_published_address_but_not_the_header():
    Path("public").mkdir()
    text = 'start = "example.com"\nsite_url = "example.com"\nheader = "X-Key: 1"'

    for start in ("./public", "localhost:8000"):
        options = configured(text, start=start)
        assert (options.site_url, options.header) == ("https://example.com/", ())
    assert configured(text, start="example.org").site_url is None


def test_paths_are_relative_to_the_file():
    Path("docs/public").mkdir(parents=True)
    Path("docs/links.toml").write_text('start = "public"\njunit = "links.xml"')

    options = options_from({}, Path("docs/links.toml"))

    assert (options.start.folder, options.junit) == (Path("docs/public"), Path("docs/links.xml"))


def test_a_header_that_names_no_site_is_sent_only_from_a_chosen_file(web, scan):
    web.page("/")
    scan.write({"linkcheck.toml": 'header = "X-Key: secret"'})

    refused = scan.command(web.home)

    assert (refused.status, web.visits) == (2, [])
    assert "header but no start" in refused.stderr
    assert scan.command(web.home, "--config", "linkcheck.toml").status == 0
    assert web.visits[-1].headers["x-key"] == "secret"
