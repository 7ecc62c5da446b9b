"""Translates the path patterns of vercel.json, which are those of path-to-regexp 6."""

import re

from linkcheck.build_folder.patterns import Expression, InvalidRuleError, Literal, Pattern, escaped

_TEXT = re.compile(r"(?:\\.|[^\\:(){}*+?])*")
_NAME = re.compile(r":(\w+)")
_MODIFIER = re.compile(r"[*+?]")
_NOT_VALID = "its source is not a valid pattern"


def pattern_of(source: str) -> Pattern:
    """A parameter is known both by its `:name` and by its number, as `$1`. Raises InvalidRuleError."""
    return _Parser(escaped(source)).pattern()


class _Parser:
    def __init__(self, source: str) -> None:
        self._source = source
        self._at = 0
        self._groups: dict[str, int] = {}
        self._count = 0

    def pattern(self) -> Pattern:
        text = first_text = self._text()
        if self._at == len(self._source):
            return Literal(text)
        expression = ""
        while self._at < len(self._source):
            if self._take("{"):
                before, inner, after = self._text(), self._parameter(), self._text()
                if not self._take("}"):
                    raise InvalidRuleError(_NOT_VALID)
            else:
                # The slash or dot before a parameter is optional, or repeats, together with it.
                before = text[-1] if text.endswith(("/", ".")) else ""
                text, inner, after = text.removesuffix(before), self._parameter(), ""
                if not inner:
                    raise InvalidRuleError(_NOT_VALID)
            expression += re.escape(text) + self._modified(re.escape(before), inner, re.escape(after))
            text = self._text()
        return Expression(expression + re.escape(text), self._groups, first_text[:-1])

    def _modified(self, before: str, inner: str, after: str) -> str:
        modifier = self._read(_MODIFIER)
        if not inner:
            return f"(?:{before}{after}){modifier}"
        if modifier in ("*", "+"):
            inner = f"(?:{inner})(?:{after}{before}(?:{inner}))*"
        return f"(?:{before}({inner}){after})" + ("?" if modifier in ("*", "?") else "")

    def _parameter(self) -> str:
        """Reads `:name`, `(expression)` or both, and returns the expression. Empty if there is neither."""
        name = self._read(_NAME)
        inner = self._in_parentheses() if self._take("(") else "[^/]+?" if name else ""
        if inner:
            self._count += 1
            self._groups |= dict.fromkeys(filter(None, (name, f"${self._count}")), self._count)
        return inner

    def _in_parentheses(self) -> str:
        start, depth = self._at, 1
        while depth:
            if self._at >= len(self._source):
                raise InvalidRuleError(_NOT_VALID)
            if self._take(")"):
                depth -= 1
            elif self._take("(?"):
                depth += 1
            elif self._take("("):
                raise InvalidRuleError("a group within a group must begin with (?:")
            else:
                self._at += 2 if self._source[self._at] == "\\" else 1
        return self._source[start : self._at - 1]

    def _text(self) -> str:
        return re.sub(r"\\(.)", r"\1", self._read(_TEXT))

    def _read(self, token: re.Pattern[str]) -> str:
        found = token.match(self._source, self._at)
        self._at = found.end() if found else self._at
        return found[0] if found else ""

    def _take(self, mark: str) -> bool:
        is_next = self._source.startswith(mark, self._at)
        self._at += len(mark) if is_next else 0
        return is_next
