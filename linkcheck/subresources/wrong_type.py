"""Finds the images, scripts and the like that answer with success, but with something else.

Browsers go by an image's bytes, so the headers only raise a suspicion, and a GET settles it.
"""

import re
from dataclasses import replace

from linkcheck.core import content, urls
from linkcheck.core.chains import Chain
from linkcheck.core.facts import Need, Result, Sniffed
from linkcheck.soft404.detector import NeededRequest
from linkcheck.store.addresses import Addresses
from linkcheck.verdicts import table as verdicts
from linkcheck.verdicts.table import Verdict

_SVG = "image/svg+xml"
_JAVASCRIPT = re.compile(
    r"(text|application)/(x-)?(java|ecma)script|text/(javascript1\.[0-5]|jscript|livescript)"
)


def verdict_on(
    chain: Chain, needs: int, addresses: Addresses, is_own: bool
) -> Verdict | NeededRequest | None:
    """For a chain that ends in success. `needs` are those of the linked address."""
    result = chain.result
    assert result
    if not (needs & Need.RESOURCE and (_is_suspect(result, needs) or _is_refused(result, needs, is_own))):
        return None
    if not (result.sniffed or result.read_for & Need.SNIFF):
        direct = addresses.result_of(chain.final_url)
        if not (direct and direct.works and (direct.sniffed or direct.read_for & Need.SNIFF)):
            needs_cookies = direct and not direct.works
            return NeededRequest(
                chain.url if needs_cookies else chain.final_url, Need.SNIFF | needs & Need.HOW_LOADED
            )
        result = direct
    verdict = _by_first_bytes(chain.url, result, needs)
    if not verdict and _is_refused(result, needs, is_own):
        verdict = verdicts.REFUSED_TYPE.about(media_type=content.media_type(result.content_type) or "no type")
        if needs & Need.EXACT_TYPE and not result.nosniff:  # a page in quirks mode may load it all the same
            return replace(verdict, only_for=Need.EXACT_TYPE)
    return replace(verdict, only_for=Need.RESOURCE) if verdict and needs & Need.PAGE else verdict


def _is_refused(result: Result, needs: int, is_own: bool) -> bool:
    """Whether browsers refuse it for its Content-Type, whatever its bytes are."""
    media_type = content.media_type(result.content_type)
    is_strict = needs & Need.EXACT_TYPE or result.nosniff
    if result.status == 204:
        return False
    if needs & Need.SCRIPT:
        is_media = media_type.startswith(("image/", "audio/", "video/", "text/csv"))
        return is_media or bool(is_strict and not _JAVASCRIPT.fullmatch(media_type))
    if needs & Need.STYLESHEET:
        is_untyped = media_type in ("", "application/x-unknown-content-type") and not result.nosniff
        return bool(is_strict) and media_type != "text/css" and not is_untyped
    # Opaque response blocking keeps another site's text from a page, if that site vouches for the type.
    is_text = media_type in ("text/plain", "text/html", "application/json")
    return bool(not needs & Need.FONT and result.nosniff and is_text and not is_own)


def _is_suspect(result: Result, needs: int) -> bool:
    if result.status == 204:  # meant to be empty, as a counter's pixel is
        return False
    if not needs & Need.IMAGE:
        return content.is_html(result.content_type)
    media_type = content.media_type(result.content_type)
    is_text = media_type.startswith("text/") or media_type.endswith(("json", "/xml", "xhtml+xml"))
    is_untyped_svg = urls.path_of(result.url).endswith(".svg") and not media_type.startswith("image/")
    return is_text or is_untyped_svg or result.has_no_length or result.sniffed is Sniffed.EMPTY


def _by_first_bytes(linked: str, result: Result, needs: int) -> Verdict | None:
    media_type = content.media_type(result.content_type)
    if result.sniffed is Sniffed.HTML:
        return verdicts.IS_A_WEB_PAGE.about(what="an image" if needs & Need.IMAGE else "the file")
    if not needs & Need.IMAGE:
        return None
    if result.sniffed is Sniffed.EMPTY:
        # A counter's pixel may be empty, but it neither calls itself an image nor has a file's name.
        return (
            verdicts.EMPTY_IMAGE if media_type.startswith("image/") or content.names_a_file(linked) else None
        )
    if result.sniffed is Sniffed.OTHER and media_type != _SVG:
        return verdicts.NOT_AN_IMAGE.about(media_type=media_type or "no type")
    return None
