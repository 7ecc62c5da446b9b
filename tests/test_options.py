import re
from pathlib import Path

import pytest

from linkcheck.core.errors import ScanError
from linkcheck.options import OPTIONS, PROFILES, Options
from tests.support.scanner import ROOT


def parse(**given):
    return Options.parse({"start": "example.com"} | given)


@pytest.mark.parametrize(
    ("typed", "url", "profile", "folder"),
    [
        (" Example.com ", "https://example.com/", "quick", "example.com"),
        ("example.com:8443/docs/#top", "https://example.com:8443/docs/", "quick", "example.com_8443_docs"),
        ("localhost:8000", "http://localhost:8000/", "full", "localhost_8000"),
        ("10.1.2.3", "http://10.1.2.3/", "quick", "10.1.2.3"),
        ("[::1]:80", "http://[::1]/", "full", "1"),
        ("http://a:b@example.com/../x", "http://example.com/x", "quick", "example.com_x"),
    ],
)
def test_the_start_as_people_type_it(typed, url, profile, folder):
    options = parse(start=typed)
    assert (options.start.url, options.profile, options.out) == (url, profile, Path("reports", folder))


def test_an_option_overrides_its_profile():
    options = parse(profile="Sample", max_pages="none", per_host=3)
    assert (options.max_pages, options.per_host, options.max_depth, options.rate) == (None, 3, 2, 5)


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"max_pagse": "5"}, "no option 'max_pagse': did you mean max_pages?"),
        ({"max_pages": "many"}, "max_pages must be a whole number from 1 up, or none, not 'many'"),
        ({"max_pages": "0"}, "max_pages must be"),
        ({"max_pages": ["1", "2"]}, "max_pages takes one value"),
        ({"timeout": "nan"}, "timeout must be a number"),
        ({"external": "maybe"}, "external must be true or false"),
        ({"exclude": "("}, "exclude must be a regular expression"),
        ({"allow_networks": "intranet"}, "allow_networks must be address ranges"),
        ({"user_agent": "a\r\nX: b"}, "user_agent must be one line"),
        ({"profile": "fast"}, "quick, full or sample"),
        ({"start": ""}, "start is empty"),
        ({"start": None}, "no start address"),
        ({"start": "ftp://example.com"}, "an http or https address"),
        ({"start": "mailto:a@example.com"}, "an http or https address"),
        ({"start": "./public"}, "a folder that exists"),
    ],
)
def test_a_bad_option_is_refused_by_name(given, words):
    with pytest.raises(ScanError, match=re.escape(words)):
        parse(**given)


def test_a_bad_start_does_not_show_its_password():
    with pytest.raises(ScanError) as refusal:
        parse(start="https://me:hunter2@exa mple.com")
    assert "hunter2" not in str(refusal.value)


def test_the_manual_lists_each_option_as_it_is_defined():
    manual = (ROOT / "docs/options.md").read_text("utf-8")
    for name, option in OPTIONS.items():
        by_profile = [option.default_in(profile) for profile in PROFILES]
        defaults = " | ".join(by_profile) if len(set(by_profile)) > 1 else option.default
        assert f"| `{name}` | {defaults} | {option.help} |" in manual
