from linkcheck.soft404.landings import is_home, is_meant_to_redirect

SITE = "https://example.com"


def test_home_pages():
    paths = [
        "/",
        "/index.html",
        "/en",
        "/pt-BR/",
        "/us/en/home",
        "/default.aspx",
        "/go",
        "/docs/",
        "/en/about",
    ]
    assert [is_home(SITE + path) for path in paths] == [True] * 6 + [False] * 3


def test_a_random_page_may_be_the_home_page():
    assert is_meant_to_redirect("https://example.com/wiki/Special:Random")
    assert not is_meant_to_redirect("https://example.com/blog/random-thoughts")
