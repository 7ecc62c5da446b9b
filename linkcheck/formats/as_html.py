"""report.html: one self-contained file.

The template renders what must show without scripts: the overview, and the first rows of each list in brief.
The scripts render the full lists, from the tables of html_data.
"""

import base64
import hashlib
import json
from functools import cache
from importlib.resources import files
from typing import NamedTuple, TextIO

from jinja2 import Environment, PackageLoader, StrictUndefined

from linkcheck.formats import html_data, html_overview, html_sections, view

STYLES = ("theme.css", "overview.css", "lists.css")
RANKING_STYLES = ("theme.css", "overview.css", "ranking.css")
DRAWING_SCRIPTS = ("elements.js", "data.js", "links.js", "query.js", "paging.js", "cards.js")


class Inline(NamedTuple):
    text: str
    hash: str  # by which the Content-Security-Policy allows it, and nothing else


def write(report: view.Report, file: TextIO) -> None:
    page = _environment().get_template("report.html")
    file.writelines(
        page.generate(
            report=report,
            overview=html_overview.overview_of(report),
            sections=html_sections.sections_of(report),
            preview_rows=html_sections.PREVIEW_ROWS,
            batches=html_data.batches(report),
            style=inline(STYLES),
            script=inline((*DRAWING_SCRIPTS, "explorer.js")),
            to_list="#",
        )
    )


def render(template: str, **context: object) -> str:
    """Renders a template: a part of the report for the service, or a part of the ranking."""
    return _environment().get_template(template).render(context)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("linkcheck.formats"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters |= {
        "number": "{:,}".format,
        "counted": view.counted,
        "toml": as_toml,
        "score_tone": view.score_tone,
    }
    return environment


def as_toml(text: str) -> str:
    """Quotes a TOML string. Single quotes keep a pattern readable; JSON's strings are valid TOML too."""
    return json.dumps(text) if "'" in text else f"'{text}'"


@cache
def inline(names: tuple[str, ...]) -> Inline:
    folder = files("linkcheck.formats") / "templates"
    text = "\n".join((folder / name).read_text("utf-8") for name in names)
    return Inline(text, "sha256-" + base64.b64encode(hashlib.sha256(text.encode()).digest()).decode())
