"""Decides what a sample shows about its pattern: whether the rest may still bring something."""

import re
from typing import TYPE_CHECKING

from linkcheck.core import content
from linkcheck.core.facts import Address, Need, Result, Role
from linkcheck.core.scope import Scope
from linkcheck.patterns.known_text import KnownText
from linkcheck.patterns.parameters import are_numbers, is_a_position, parameters_of
from linkcheck.patterns.sampling import Finding, Pattern
from linkcheck.patterns.views import KnownContent
from linkcheck.signin.login_pages import is_sign_in

if TYPE_CHECKING:
    from linkcheck.scheduler.link_intake import Found
    from linkcheck.scheduler.recorder import Checked

_EXPORT = re.compile(r"^text/|(xml|json)$")
_MANY_LINKS = 3


class SampleFindings:
    def __init__(self, scope: Scope, known: KnownContent, text: KnownText) -> None:
        self._scope = scope
        self._known = known
        self._text = text

    def of_page(self, checked: "Checked", found: "Found", pattern: Pattern, is_comparable: bool) -> Finding:
        """`is_comparable` says that the text of the page that it may repeat is known."""
        role = checked.role
        pattern.has_tools |= role is Role.TOOL
        if role in (None, Role.NAMED) and is_comparable:
            return Finding.CONTENT
        if any(self._is_news(each, role, pattern) for each in found.new):
            return Finding.NEW_LINKS
        if pattern.is_of_permalinks:
            return Finding.MARKED if role is Role.MARKED_COPY else Finding.NOTHING
        return self._without_news(checked, found, pattern)

    def _is_news(self, linked: Address, role: Role | None, pattern: Pattern) -> bool:
        """Whether a sample's new link counts. A tool's own scripts, counters and help links do not."""
        if linked.pattern:
            return False
        if role is not Role.TOOL:
            return True
        if not linked.needs & Need.PAGE:
            return "?" not in linked.url
        return pattern.level == 1 or (self._scope.is_own(linked.url) and "?" not in linked.url)

    def _without_news(self, checked: "Checked", found: "Found", pattern: Pattern) -> Finding:
        url, role = checked.address.url, checked.role
        leads_on = any(view.is_a_step for view in found.new_views.values())
        is_in_a_series = leads_on and pattern.level == 1 and not self._repeats_a_list(url, pattern)
        is_numbered = "?" in url and are_numbers(parameters_of(url)) and role is not Role.TOOL
        other_links = pattern.count_other_links(set(found.targets) - found.view_ids)
        # A list's later pages may link to what nothing else does, though these list only known pages.
        if other_links and (is_in_a_series or is_numbered):
            return Finding.NEW_LINKS
        if role in (Role.TOOL, Role.MARKED_COPY):
            return Finding.MARKED_STEP if is_in_a_series else Finding.MARKED
        if role is not Role.COPY or is_in_a_series:  # the end of a calendar is for traps.py to find
            return Finding.NOTHING
        # "No reviews yet" is no copy, and says nothing about the next page's reviews.
        is_a_list = other_links >= _MANY_LINKS or pattern.addresses > _MANY_LINKS * len(pattern.pages)
        is_a_copy = pattern.level > 1 or is_a_list or self._text.is_all_from_content(checked.lines or [])
        return Finding.UNMARKED if is_a_copy else Finding.NOTHING

    def _repeats_a_list(self, url: str, pattern: Pattern) -> bool:
        """Whether it only sorts a list that has pages of its own."""
        path, positions = url.partition("?")[0], filter(is_a_position, parameters_of(url))
        plain_pages = (f"{path}?{name}={number}" for name in positions for number in (1, 2))
        return pattern.only_sorts and any(map(self._known.is_linked, plain_pages))

    def of_other(self, address: Address, result: Result, pattern: Pattern) -> Finding:
        """For a sample that was not read as a page."""
        is_marked = bool(address.needs & (Need.NOFOLLOW | Need.NAMES_A_PAGE))
        barren = Finding.MARKED if is_marked else Finding.UNMARKED
        needs_its_row = Finding.MARKED if address.is_behind_tools else Finding.NEW_LINKS
        if target := result.location:
            is_sent_back = is_marked and self._known.is_linked(target) and not content.names_a_file(target)
            return Finding.MARKED if is_sent_back or is_sign_in(target) else needs_its_row
        if result.status in (401, 403):
            return barren
        if not result.works:  # some tools answer 404 when they have nothing to list
            return Finding.NOTHING if pattern.has_tools else needs_its_row
        if content.is_html(result.content_type):  # a limit has kept it from being read
            return barren if is_marked or "?" in address.url else Finding.NOTHING
        return Finding.MARKED if _EXPORT.search(content.media_type(result.content_type)) else Finding.CONTENT
