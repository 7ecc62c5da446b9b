"""Tells the report which patterns were sampled, and which traps were cut off."""

from collections.abc import Iterator
from typing import Any

from linkcheck.core.advice import Message, Use
from linkcheck.formats.view import counted
from linkcheck.store.store import Store

MOST_SHOWN = 50
_MOST_EXPRESSIONS = 12


def sampled(store: Store) -> list[dict[str, Any]]:
    """The report's `sampled` entries, most addresses first."""
    names = ("pattern", "addresses", "samples", "example")
    return [dict(zip(names, row, strict=True)) for row in store.addresses.sampled_patterns()]


def traps(store: Store) -> list[dict[str, str]]:
    return [
        {"pattern": name, "exclude": _one_expression(expressions)}
        for name, expressions in sorted(store.scan.progress.traps.items())
    ]


def trap_notes(store: Store) -> Iterator[Message]:
    if not (found := traps(store)):
        return
    names = ", ".join(each["pattern"] for each in found[:3])
    more = f" and {counted(len(found) - 3, 'more place')}" if found[3:] else ""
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
