"""Which links a suggestion applies to, and how the new address is spelled."""

import os

import pytest

from linkcheck.core.urls import UNPUBLISHED


def test_each_link_keeps_its_style(project):
    links = ["old", "./old", "../docs/old", "/docs/old", "//example.com/docs/old", "away"]
    project.scanned({"/docs/old": "/docs/b/new", "/docs/away": "https://other.org/"}, {"/docs/a.html": links})
    project.fixes(
        {
            "docs/a.html": """<a href="«old»b/new»#x"><a href="./«old»b/new»"><a href="«../docs/old»b/new»">
            <a href="/docs/«old»b/new»"><a href="//example.com/docs/«old»b/new»">
            <a href="https://example.com/docs/«old»b/new»"><a href="«away»https://other.org/»#x">"""
        }
    )


def test_the_fragment_of_a_redirect_replaces_the_links_own(project):
    project.scanned({"/a": "/b#theirs"})
    project.fixes({"a.md": "[x](«/a#mine»/b#theirs») [x](«/a»/b#theirs»)"})


def test_readable_and_escaped_spellings_are_kept(project):
    project.scanned({"/caf%C3%A9": "/th%C3%A9%E2%80%AE"})
    project.fixes({"a.md": "[x](/«café»thé%E2%80%AE») [x](/«caf%C3%A9»th%C3%A9%E2%80%AE»)"})


def test_a_relative_link_changes_only_in_the_source_of_its_page(project):
    project.scanned({"/guide/a": "/guide/b"}, {"/guide/intro/": ["../a"], "/guide/hello/": ["../a"]})
    project.fixes(
        {
            "content/guide/01-intro.md": "[x](../«a»b»)",
            "content/guide/first.md": "---\nslug: hello\n---\n[x](../«a»b»)",
            "content/blog/intro.md": "[x](../a)",
            "content/guide/other.md": "[x](../a)",
        }
    )


def test_a_relative_link_is_listed_if_two_files_could_be_its_page(project):
    project.scanned({"/a": "/b"}, {"/intro/": ["../a"]})
    said = project.fixes({"en/intro.md": "[x](../a)", "de/intro.md": "[x](../a)"})
    assert "src/en/intro.md:1: it is relative" in said
    assert "../a on https://example.com/intro/" in said


def test_a_link_to_a_source_file_goes_on_naming_one(project):
    seen = {"/guide/a.html": ["old.html", "gone.html"], "/ref/new.html": ["/z"]}
    project.scanned({"/guide/old.html": "/ref/new.html", "/guide/gone.html": "/made.html", "/z": "/y"}, seen)
    said = project.fixes({"guide/a.md": "[x](«old.md»../ref/new.md»#b) [x](gone.md)", "ref/new.md": ""})
    assert "it names a source file, and the new address has none" in said


def test_a_base_on_another_site_changes_what_a_link_means(project):
    project.scanned({"/a": "/b", "https://cdn.org/d/c": "https://cdn.org/d/e"})
    project.fixes({"a.html": '<base href="https://cdn.org/d/"><a href="/a"><a href="«c»e»">'})


def test_a_series_of_moves_is_followed_to_its_end(project):
    archived = "https://web.archive.org/web/2020/https://dead.org/x"
    project.scanned({"/a": "/b#part", "/b": "/c", "/x": "/y", "/y": "/x", "https://dead.org/x": archived})
    said = project.fixes({"a.md": f"[x](«/a»/c#part») [x](«/b»/c») [x](/x) «https://dead.org/x»{archived}»"})
    assert "form a loop" in said


def test_guesses_wait_to_be_asked_for(project):
    project.scanned({"/a": "/b", "/c": "/d"}, guesses=["/c"])
    assert "--guesses: 1 guess" in project.fixes({"a.md": "[x](«/a»/b») [x](/c)"})
    project.fix("--write", "--guesses")
    assert project.read("a.md") == "[x](/b) [x](/d)"


def test_a_staging_address_is_written_only_where_it_stood(project):
    moves = {
        "/a": "/b",
        "https://o.org/": "/c",
        "https://p.org/": "https://web.archive.org/web/2/http://localhost:8000/",
    }
    project.scanned(moves, start="http://localhost:8000/", site_url="https://example.com/docs/")
    text = """[x](«/a»/b») https://example.com/docs/«a»b» http://localhost:8000/«a»b»
    «https://o.org/»https://example.com/docs/c» https://p.org/"""
    assert "that of a copy of the site" in project.fixes({"a.md": text})


def test_the_made_up_address_of_a_folder_is_never_written(project):
    project.scanned({"/a": "/b", "https://o.org/": "/c"}, start=UNPUBLISHED)
    assert "--site-url" in project.fixes({"a.md": "[x](«/a»/b») [x](https://o.org/)"})


def test_a_password_is_neither_dropped_nor_sent_elsewhere(project):
    project.scanned({"https://o.org/": "https://n.org/"})
    said = project.fixes({"a.md": "[x](https://me:secret@o.org/)"})
    assert "user name or password" in said
    assert "secret" not in said


@pytest.mark.parametrize("page", ["/guide/intro/", "/guide/intro/index.html"])
def test_an_asset_may_be_named_from_the_source_files_folder(project, page):
    moves = {
        "/img/Logo.png": "/img/logo.png",
        "/guide/Shot.png": "/img/shot.png",
        "/guide/a.pdf": "/made.pdf",
        "/guide/b.pdf": "/img/logo.png",
    }
    project.scanned(moves, {page: ["../../img/Logo.png", "../Shot.png", "../a.pdf"], "/": ["guide/b.pdf"]})
    said = project.fixes(
        {
            "guide/intro.md": "![x](../img/«Logo»logo».png) ![x](«Shot»../img/shot».png#b)\n[x](a.pdf) [x](b.pdf)",
            "guide/other.md": "![x](Shot.png)",
            "img/logo.png": "",
            "img/shot.png": "",
        }
    )
    assert "src/guide/intro.md:2: it names a source file, and the new address has none" in said


@pytest.mark.parametrize("ending", [".html", ".md"])
def test_thousands_of_relative_links_on_one_page_are_quick(project, ending):
    names = [f"old{number}" for number in range(6000)]
    project.scanned({f"{name}.html": "https://new.org/" for name in names})
    project.write({"index.md": "\n\n".join(f"[x]({name}{ending})" for name in names)})
    before = os.times().children_user
    assert "Would change 6,000 links" in project.fix().stderr
    assert os.times().children_user - before < 10
