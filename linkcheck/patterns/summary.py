"""Tells the report which patterns were sampled, and which traps were cut off."""

from collections.abc import Iterator
from typing import Any

from linkcheck.core.advice import Message, Use
from linkcheck.formats.view import counted
from linkcheck.store.store import Store

MOST_SHOWN = 50
_IN_A_NOTE = 3
_MOST_EXPRESSIONS = 12


def sampled(store: Store) -> list[dict[str, Any]]:
    """The report's `sampled` entries, most addresses first."""
    names = ("pattern", "addresses", "samples", "example")
    return [dict(zip(names, row, strict=True)) for row in store.addresses.sampled_patterns()]


def sampled_notes(patterns: list[dict[str, Any]]) -> Iterator[str]:
    if patterns:
        total = counted(sum(each["addresses"] for each in patterns), "address was", "addresses were")
        shown = ", ".join(f"{each['pattern']} ({each['addresses']:,})" for each in patterns[:_IN_A_NOTE])
        more = f" and {counted(len(patterns) - _IN_A_NOTE, 'more pattern')}" if patterns[_IN_A_NOTE:] else ""
        yield f"{total} left, as samples showed only copies or tool views: {shown}{more}."


def traps(store: Store) -> list[dict[str, str]]:
    return [
        {"pattern": name, "exclude": _one_expression(expressions)}
        for name, expressions in sorted(store.scan.progress.traps.items())
    ]


def trap_notes(store: Store) -> Iterator[Message]:
    if not (found := traps(store)):
        return
    names = ", ".join(each["pattern"] for each in found[:_IN_A_NOTE])
    more = f" and {counted(len(found) - _IN_A_NOTE, 'more place')}" if found[_IN_A_NOTE:] else ""
    yield Message(
        f"The scan is incomplete: the pages at {names}{more} seem to have no end, and brought nothing new. "
        "Leave them out with ",
        Use("exclude", "|".join(each["exclude"] for each in found)),
        ". If they do end, raise ",
        Use("max_trap_pages"),
        ".",
    )


def _one_expression(expressions: list[str]) -> str:
    if len(expressions) <= _MOST_EXPRESSIONS:
        return "|".join(sorted(expressions))
    return expressions[0].partition("\\d")[0] + r".*\d"
