"""Recognises sign-in and consent pages by their URL."""

import re

from linkcheck.core import urls
from linkcheck.core.chains import Chain

_GATE = re.compile(
    r"/(wp-|user[-_]?|service|special:user)?"
    r"(log[-_]?[io]n|sign[-_]?[io]n|sso|authwall|authorize|authenticate|sessions?/new|anmeld(en|ung)|connexion"
    r"|iniciar[-_]sesion|saml2?|adfs/ls|consent|age[-_]?(gate|check|verification))"
    r"(\.(php|aspx?|jsp|cgi|do|action|html?))?(/$|$|;)|^/(password|auth)/?$",
    re.IGNORECASE,
)
# These also hold manuals and sign-up pages, so they count only with a return-URL parameter.
_MAY_BE_GATE = re.compile(
    r"//(log[io]n|signin|sso|idp|auth|accounts|passport|consent)\.|/(log[io]n|signin|sso|saml2?|oauth2?|auth)/",
    re.IGNORECASE,
)
_MANUAL = re.compile(r"//docs?\.|/(docs?|reference|manual|guides?|cli|commands|blog)/", re.IGNORECASE)
_LEADS_BACK = re.compile(r"[?&](next|continue|return\w*|redirect\w*|client_id|samlrequest|service)=", re.I)
_GATE_IN_QUERY = re.compile(
    r"[?&](do|action|mode|view)=(log|sign)[-_]?in(&|$)|[?&]title=special(:|%3A)userlogin", re.I
)


def is_sign_in(url: str) -> bool:
    place = url.partition("?")[0]
    if _GATE_IN_QUERY.search(url):
        return True
    is_gate = _GATE.search(urls.path_of(url))
    if is_gate and not _MANUAL.search(place):
        return True
    return bool((is_gate or _MAY_BE_GATE.search(place)) and _LEADS_BACK.search(url))


def leads_to_sign_in(chain: Chain) -> bool:
    """Whether a chain is stopped by a sign-in page. One that passes through to a working page is not."""
    if not chain.moved or is_sign_in(chain.url) or chain.result is None:
        return False
    passed = [] if chain.result.works else [hop.url for hop in chain.hops]
    return any(map(is_sign_in, [*passed, chain.final_url]))
