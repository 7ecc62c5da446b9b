"""The Referer for a subresource: the site's origin, which is all that hotlink protection looks at."""

from linkcheck.core import urls
from linkcheck.core.facts import Need
from linkcheck.core.scope import Scope


def referer_for(url: str, needs: int, scope: Scope) -> str:
    """Empty where a browser would send none, or where the site's public address is not known."""
    if scope.root is None:
        return ""
    if scope.is_own(url):
        return f"{urls.origin_of(scope.root)}/"
    site = urls.parts_of(scope.staging.published if scope.staging else scope.root)
    is_a_downgrade = site.scheme == "https" and url.startswith("http:")
    if not needs & Need.REFERER or is_a_downgrade or urls.is_this_machine(site.host):
        return ""
    return f"{site.origin}/"
