"""Finds the failing addresses that come from a slip, by how the site's pages write them."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from linkcheck.core import mail, urls
from linkcheck.core.facts import Need
from linkcheck.core.scope import Scope
from linkcheck.core.staging import Staging
from linkcheck.extract.document import Document
from linkcheck.signin.actions import names_an_action
from linkcheck.store.store import Store
from linkcheck.suggestions.slips import Correction, corrections, may_be_a_slip


def find_slips(store: Store, scope: Scope, staging: Staging | None) -> dict[str, list[Correction]]:
    """The corrections, as absolute addresses, of each address that has any.

    All links to an address must agree, since `fix` changes them all.
    """
    suspects = {each.id: each for each in store.addresses.failing() if may_be_a_slip(each.url)}
    invalid = {each.id: each for each in store.addresses.invalid_links()}
    suspects = {key: each for key, each in (suspects | invalid).items() if each.needs & Need.SAFE}
    readings: defaultdict[int, set[tuple[Correction, ...]]] = defaultdict(set)
    for document, targets in store.documents.linking_to(suspects.keys()):
        for (_, raw, _), target in zip(document, targets, strict=True):
            if target in suspects:
                link, mark, fragment = raw.strip().partition("#")
                ending = mark + fragment if target in invalid else ""  # such a row has its fragment
                found = _resolved(link, document, scope, staging)
                readings[target].add(tuple(each._replace(link=each.link + ending) for each in found))
    agreed = {target: each.pop() for target, each in readings.items() if len(each) == 1}
    return {suspects[target].url: list(found) for target, found in agreed.items() if found}


def _resolved(link: str, page: Document, scope: Scope, staging: Staging | None) -> Iterator[Correction]:
    for correction in corrections(link):
        if mail.is_mail(correction.link):
            yield correction
            continue
        with suppress(ValueError):
            url = urls.resolve(correction.link, page.base, page.encoding)
            url = staging.on_copy(url) if staging and url else url
            if url and not urls.has_login(correction.link) and _is_harmless(url, scope):
                yield correction._replace(link=url)


def _is_harmless(url: str, scope: Scope) -> bool:
    """The slip may be all that has kept an action from being carried out."""
    return not (scope.tokens_in(url, Need.LINKED | Need.PAGE) or names_an_action(url))
