"""Recognises a sign-in page by its address."""

import re

from linkcheck.core import urls
from linkcheck.core.chains import Chain

_HOST = re.compile(r"(log[io]n|signin|sso|idp|auth|accounts|passport)\.[^.]+\.")
_PATH = re.compile(
    r"/(wp-|user[-_]?|service|special:user)?"
    r"(log[-_]?[io]n|sign[-_]?[io]n|sso|authwall|authorize|authenticate|sessions?/new|anmeld(en|ung)|connexion)"
    r"(\.(php|aspx?|jsp|cgi|do|action|html?))?(/$|$|;)"
    r"|/(log[io]n|signin|sso|saml2?|oauth2?|openid-connect)/[^/.]*(/[^/.]*)?$",
    re.IGNORECASE,
)
_RETURN_PARAMETER = re.compile(
    r"[?&](next|continue|return\w*|redirect\w*|client_id|samlrequest|service)=", re.I
)


def is_sign_in(url: str) -> bool:
    match = _PATH.search(urls.path_of(url))
    # /login/ with more after it, or a host called accounts, also hold manuals and sign-up pages.
    if match and match[2]:
        return True
    return bool((match or _HOST.match(urls.parts_of(url).host)) and _RETURN_PARAMETER.search(url))


def leads_to_sign_in(chain: Chain) -> bool:
    """A chain that passes a sign-in page and comes out at the other side does not."""
    if not chain.moved or is_sign_in(chain.url) or chain.answer is None:
        return False
    passed = [] if chain.answer.works else [hop.url for hop in chain.hops]
    return any(map(is_sign_in, [*passed, chain.final_url]))
