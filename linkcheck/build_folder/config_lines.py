"""Finds the lines of a TOML or JSON file's rules, which their parsers do not tell."""

import re
from collections import defaultdict, deque

_SETTING = re.compile(r"""\b(from|source|to|destination)["']?\s*[=:]\s*("[^"]*"|'[^']*')""")


class ConfigLines:
    def __init__(self, text: str, first_line: int = 1) -> None:
        """Rules are looked for from `first_line` on, and then above it."""
        self._lines: defaultdict[tuple[bool, str], deque[int]] = defaultdict(deque)
        lines = list(enumerate(text.split("\n"), 1))
        for number, line in lines[first_line - 1 :] + lines[: first_line - 1]:
            for key, quoted in () if line.lstrip().startswith("#") else _SETTING.findall(line):
                value = quoted[1:-1].replace("\\/", "/").replace("\\\\", "\\")
                self._lines[key in ("to", "destination"), value].append(number)

    def next(self, source: object, target: object) -> int | None:
        """The line of the next rule's target, or else of its source."""
        found = [self._lines[True, str(target)], self._lines[False, str(source)]]
        numbers = [lines.popleft() for lines in found if lines]
        return numbers[0] if numbers else None
