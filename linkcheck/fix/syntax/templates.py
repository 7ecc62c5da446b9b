"""Code between the tags of Liquid, Jinja and Hugo."""

import re
from collections.abc import Iterator

from linkcheck.fix.syntax.link import Span

_TAG = re.compile(r"\{(?:%-?|\{[<%])\s*(?P<closes>end|/\s*)?(?P<name>[\w-]*\w)")
_HOLDS_CODE = re.compile(r".*(highlight|code).*|comment|tabpane|terminal|console|shell|mermaid|katex|math")


def code_in(text: str, visible: str) -> Iterator[Span]:
    """Yields the spans of code. `visible` has other code masked; a tag masked there opens nothing."""
    opened: dict[str, int] = {}
    for tag in _TAG.finditer(text):
        name = tag["name"]
        if tag["closes"]:
            if name in opened:
                yield opened.pop(name), tag.end()
        elif _HOLDS_CODE.fullmatch(name) and visible[tag.start()] == "{":
            opened[name] = tag.start()
    if "highlight" in opened:  # the others may stand alone
        yield opened["highlight"], len(text)
