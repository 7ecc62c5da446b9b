from urllib.parse import parse_qsl, urlsplit

from tests.support.web import Serve, anchors

NOINDEX = '<meta name="robots" content="noindex">'


def word(number):
    """A word of letters alone, since numbers are nothing new."""
    return "w" + "".join(chr(ord("a") + int(digit)) for digit in str(number))


def prose(number):
    return " ".join(word(f"{number}{n}") for n in range(8))


def page(title, text="", *links, head="", html=""):
    return Serve(
        f"<!doctype html><title>{title}</title>{head}<h1>{title}</h1><p>{text}</p>{anchors(*links)}{html}"
    )


def canonical(url):
    return f'<link rel="canonical" href="{url}">'


def nofollow(*urls):
    return "".join(f'<a rel="nofollow" href="{url}">Tool</a>' for url in urls)


def application(web, answer):
    """Serves the site from a function of the path and the parameters. None is a 404."""

    def route(visit):
        parts = urlsplit(visit.url)
        return answer(parts.path, dict(parse_qsl(parts.query))) or Serve("No such page", 404)

    web.otherwise("site", route)


def asked(web, part):
    return [visit.url for visit in web.visits if part in visit.url]
