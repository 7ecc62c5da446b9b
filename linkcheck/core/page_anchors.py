"""What a page's markup tells about its anchors."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field

# The store keeps one list for a page. All but the names begin with a line break, which no fragment holds.
_IN_SCRIPT, _HEADING, _TRAIT, REFRESH = "\nscript ", "\nheading ", "\nis ", "\nrefresh "
_TRAITS = ("scripted", "naming_headings", "keeping_fragment", "loading_impls")


@dataclass(slots=True)
class PageAnchors:
    names: set[str] = field(default_factory=set)  # of `id` and `<a name>`
    in_scripts: set[str] = field(default_factory=set)  # ids in the page's inline scripts and their data
    bare_headings: set[str] = field(default_factory=set)  # the gist of each heading that has no anchor
    refresh: str = ""  # the URL, with any fragment, to which a meta refresh leads
    scripted: bool = False
    naming_headings: bool = False  # one of its scripts gives ids to headings
    keeping_fragment: bool = False  # a script may take the fragment along to `refresh`
    loading_impls: bool = False  # rustdoc's script adds a trait's implementors, or a type alias's methods

    def as_list(self) -> list[str]:
        return [
            *sorted(self.names),
            *(_IN_SCRIPT + name for name in sorted(self.in_scripts)),
            *(_HEADING + heading for heading in sorted(self.bare_headings)),
            *(_TRAIT + trait for trait in _TRAITS if getattr(self, trait)),
            *([REFRESH + self.refresh] if self.refresh else []),
        ]

    @classmethod
    def from_list(cls, entries: Iterable[str]) -> "PageAnchors":
        names = set(entries)
        others = {entry for entry in names if entry.startswith("\n")}

        def after(prefix: str) -> set[str]:
            return {entry.removeprefix(prefix) for entry in others if entry.startswith(prefix)}

        traits = (_TRAIT + trait in others for trait in _TRAITS)
        return cls(
            names - others, after(_IN_SCRIPT), after(_HEADING), min(after(REFRESH), default=""), *traits
        )


def gist(text: str) -> str:
    """The text without case, accents and punctuation, in which the ways of making an id from it differ."""
    plain = unicodedata.normalize("NFKD", text.casefold())
    return re.sub(r"(?<=\d)([\W_]+)(?=\d)|[\W_]+", lambda match: "-" if match[1] else "", plain)
