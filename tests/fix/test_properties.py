"""Whatever the new address, each syntax's own parser reads it back, and reads nothing else anew."""

from pathlib import PurePosixPath
from urllib.parse import unquote, urljoin

import pytest
from docutils import nodes
from docutils.core import publish_doctree
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from linkcheck.extract.css import read_css
from linkcheck.extract.html import read_html
from linkcheck.fix.editing import Editor
from linkcheck.fix.replacements import Target
from linkcheck.fix.sources import Source
from linkcheck.fix.styles import in_style_of
from linkcheck.fix.syntax import READERS, links_in, parse
from linkcheck.fix.syntax.mentions import mentions_in

OLD = "https://old.org/x"
PIECES = [*"ab/?#&;=()[]{}<>'\"`*_|\\ ,.:!@$~-+^é", "&amp;", "&copy", "</style>", "-->", "](", "%20"]
ADDRESSES = st.lists(st.sampled_from(PIECES), max_size=8).map(
    lambda pieces: "https://new.org/" + "".join(pieces).rstrip("#")
)


def in_html(text):
    return [raw for _, raw, _ in read_html(OLD, "text/html; charset=utf-8", text.encode())]


def in_rst(text):
    tree = publish_doctree(text, settings_overrides={"report_level": 5})
    assert not list(tree.findall(nodes.system_message))
    return [node["refuri"] for node in tree.findall(nodes.reference)]


PARSERS = {
    "a.html": in_html,
    "a.css": lambda text: [raw for _, raw, _ in read_css(OLD, "text/css", text.encode())],
    "a.md": lambda text: in_html(MarkdownIt().enable("table").render(text)),
    "a.rst": in_rst,
}
SAMPLES = {
    "a.html": f"<a href={OLD}><a href='{OLD}'><img srcset=\"{OLD} 2x\"><p style=\"color:url('{OLD}')\"><style>p{{color:url({OLD})}}</style>",
    "a.css": f"@import '{OLD}'; p{{color:url({OLD}) url(\"{OLD}\")}}",
    "a.md": f"[x]({OLD}) [x](<{OLD}>) <{OLD}> [r]\n\n[r]: {OLD}\n\n|a|\n|-|\n|[x]({OLD})|",
    "a.rst": f"`x <{OLD}>`__ and {OLD}, and r_\n\n.. _r: {OLD}\n",
}


@pytest.mark.parametrize("name", SAMPLES)
@settings(max_examples=100)
@given(ADDRESSES)
def test_any_address_is_read_back(name, address):
    text = SAMPLES[name]
    editor = Editor(PurePosixPath(name), Source(text.encode(), text, "utf-8"))
    for link in editor.links:
        editor.replace(link, Target(address, None))
    read_back = PARSERS[name](editor.result().decode())
    assert list(map(unquote, read_back)) == [unquote(address)] * text.count(OLD)


MARKUP = [
    *PIECES,
    *"\n\r\t\f",
    "\n\n",
    "    ",
    OLD,
    "<a href=",
    "<img srcset=",
    "url(",
    "```",
    ".. ",
    "::",
    "<!--",
    "+--+",
    "<div>\n",
    ":::{note}",
    "{note}",
    "<pre>",
    "== ==",
]


@given(st.sampled_from(sorted(READERS)), st.lists(st.sampled_from(MARKUP), max_size=30).map("".join))
def test_links_in_any_text_lie_within_it_and_apart(ending, text):
    bounds = [
        bound for link in links_in(PurePosixPath(f"a{ending}"), text) for bound in (link.start, link.end)
    ]
    assert [0, *bounds, len(text)] == sorted([0, *bounds, len(text)])
    for mention in mentions_in(text, parse(PurePosixPath(f"a{ending}"), text), is_prose=True):
        assert text[mention.start : mention.end]


PATHS = st.lists(st.sampled_from(["a", "b", "c:d", "a/", "b/"]), max_size=4).map(
    lambda names: "https://a.org/" + "".join(names)
)


@given(st.sampled_from(["x", "./x", "../x", "/x", "//a.org/x"]), PATHS, PATHS, st.sampled_from(["", "?q=/"]))
def test_a_link_in_any_style_leads_to_the_new_address(link, base, path, query):
    assert urljoin(base, in_style_of(link, path + query, base)) == path + query
