"""Finds a link's line number. The parser gives none, and only links with a row need one."""

import html
import re
from collections.abc import Iterator
from functools import lru_cache

from linkcheck.extract.document import Source

_INERT = r"<!--.*?(?:-->|\Z)|<(?P<raw>script|textarea)\b[^>]*>.*?(?:</(?P=raw)|\Z)"
_WITHIN_TAG = r"""(?:[^<>"']|"[^"]*"|'[^']*'){0,2000}?"""
_HOLDS_MORE_THAN_THE_LINK = ("srcset", "style", "content")


class LineFinder:
    """Finds line numbers. The links of each source must be looked up in document order."""

    def __init__(self, text: str, is_html: bool) -> None:
        self._text = text
        self._is_html = is_html
        self._searched_to: dict[Source, tuple[int, int]] = {}  # the position, and its line

    def line_of(self, source: Source, raw: str) -> int | None:
        start, line = self._searched_to.get(source, (0, 1))
        in_attribute = self._is_html and source.element not in ("style", "browser")
        found = next((self._in_attributes if in_attribute else self._in_text)(source, raw, start), None)
        if found is None:
            return None
        position, resume_at = found
        self._searched_to[source] = (resume_at, line + self._text.count("\n", start, resume_at))
        return line + self._text.count("\n", start, position)

    def _in_attributes(self, source: Source, raw: str, start: int) -> Iterator[tuple[int, int]]:
        is_a_part = source.attribute.endswith(_HOLDS_MORE_THAN_THE_LINK)
        for tag in _attribute_pattern(source.element, source.attribute).finditer(self._text, start):
            value = (tag["value"] or "").strip("\"'")
            # A browser leaves &copy=1 in an attribute alone, and `unescape` does not.
            forms = (value, html.unescape(value), value.replace("&amp;", "&")) if "&" in value else (value,)
            if tag["value"] and (raw in forms or (is_a_part and any(raw in form for form in forms))):
                yield tag.start("value") + max(value.find(raw), 0), tag.start() if is_a_part else tag.end()

    def _in_text(self, source: Source, raw: str, start: int) -> Iterator[tuple[int, int]]:
        forms = f"{re.escape(raw)}|{re.escape(html.escape(raw))}"
        for match in re.compile(rf"""(?<![^\s"'(>\[])(?:{forms})(?![^\s"')<\]])""").finditer(
            self._text, start
        ):
            yield match.span()


@lru_cache(maxsize=256)
def _attribute_pattern(element: str, attribute: str) -> re.Pattern[str]:
    value = r"""(?P<value>"[^"]*"|'[^']*'|[^\s>]+)"""
    name = rf"(?<![\w-])(?:xlink:)?{re.escape(attribute)}"
    tag = rf"<{re.escape(element)}(?=[\s/]){_WITHIN_TAG}{name}\s*=\s*{value}"
    return re.compile(f"{tag}|{_INERT}", re.IGNORECASE | re.DOTALL)
