"""Counts, by pattern, the URLs that were requested without the credentials, or skipped as unsafe."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from linkcheck.core import urls
from linkcheck.core.advice import (
    Message,
    Use,
)
from linkcheck.core.facts import Address, Need
from linkcheck.core.scope import Scope
from linkcheck.formats.view import counted
from linkcheck.signin.actions import ACTION_PARAMETER, names_an_action
from linkcheck.signin.tokens import PARAMETER, nonces_in
from linkcheck.signin.trust import admin_area_of, without_ids
from linkcheck.store.store import Store

_MOST_PATHS = 3  # that share an ending, beyond which they count as one pattern
MOST_SHOWN = 50
_IN_A_NOTE = 3


def withheld(store: Store, scope: Scope) -> list[dict[str, Any]]:
    """The report's `withheld` entries, most addresses first."""
    anonymous = store.addresses.asked_anonymously()
    acting = store.addresses.unsafe()
    found = [
        {
            "pattern": pattern,
            "requested": requested,
            "addresses": len(addresses),
            "example": addresses[0].url,
            "trust": _as_regex(pattern) if requested or _may_be_allowed(addresses[0]) else None,
        }
        for requested, group in ((True, anonymous), (False, acting))
        for pattern, addresses in _by_pattern(group, scope)
    ]
    return sorted(found, key=lambda each: (-each["addresses"], each["pattern"]))


def notes(patterns: list[dict[str, Any]]) -> Iterator[Message]:
    for requested, what_happened in (
        (True, "may not be plain pages, and were requested without the sign-in"),
        (False, "could change something, and were not requested"),
    ):
        if group := [each for each in patterns if each["requested"] is requested]:
            total = counted(sum(each["addresses"] for each in group), "address", "addresses")
            shown = ", ".join(f"{each['pattern']} ({each['addresses']:,})" for each in group[:_IN_A_NOTE])
            more = f" and {counted(len(group) - _IN_A_NOTE, 'more pattern')}" if group[_IN_A_NOTE:] else ""
            harmless = (each for each in group if each["trust"] and not _looks_harmful(each["example"]))
            regex = next((each["trust"] for each in harmless), None)
            way = Message(" If a pattern is harmless, allow it as in ", Use("trust", regex), ".")
            yield Message(f"{total} {what_happened}: {shown}{more}.", way if regex else "")


def _may_be_allowed(address: Address) -> bool:
    """Whether to offer a `trust` pattern for it. Never for an action with its token, which is sure to act."""
    return bool(address.needs & Need.TOKEN) and not (names_an_action(address.url) or nonces_in(address.url))


def _looks_harmful(url: str) -> bool:
    return names_an_action(url) or bool(admin_area_of(url))


def _by_pattern(addresses: list[Address], scope: Scope) -> Iterator[tuple[str, list[Address]]]:
    by_ending: defaultdict[tuple[str, str], defaultdict[str, list[Address]]] = defaultdict(
        lambda: defaultdict(list)
    )
    for address in addresses:
        origin = "" if scope.is_own(address.url) else urls.origin_of(address.url)
        beginning, ending = _split(address)
        by_ending[origin, ending][beginning].append(address)
    for (origin, ending), by_beginning in by_ending.items():
        if ending and len(by_beginning) > _MOST_PATHS:
            yield f"{origin}*{ending}", [address for each in by_beginning.values() for address in each]
        else:
            yield from ((origin + beginning + ending, each) for beginning, each in by_beginning.items())


def _split(address: Address) -> tuple[str, str]:
    """The pattern's path and query, or without a query, its folder and last segment."""
    if (area := admin_area_of(address.url)) and not address.needs & Need.TOKEN:
        return f"{area}*", ""
    path, mark, query = urls.target_of(address.url).partition("?")
    path = without_ids(path)
    if mark:
        return path, PARAMETER.sub(_without_value, mark + query)
    folder = path.rstrip("/").rpartition("/")[0]
    return folder, path.removeprefix(folder)


def _without_value(parameter: re.Match[str]) -> str:
    name, value = parameter.groups()
    return parameter[0] if ACTION_PARAMETER.fullmatch(name) and value.isidentifier() else f"{name}=*"


def _as_regex(pattern: str) -> str:
    escaped = re.sub(r"[\\.^$+?{}\[\]|()]", r"\\\g<0>", pattern).replace("'", r"\x27")
    if escaped.endswith("*") and admin_area_of(f"http://a/{pattern}") and "=" not in pattern:
        return escaped.removesuffix("*")
    return escaped.removeprefix("*").replace("*", "[^&]*") + "$"
