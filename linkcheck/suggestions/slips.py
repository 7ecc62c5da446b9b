"""Works out what an author meant by a link with a common slip in it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from linkcheck.core import mail, schemes
from linkcheck.core.schemes import Flaw

_LONGEST = 2000
_MOST_STRAY_MARKS = 3
# Endings that are seldom a file's. So not .md, .pl, .py, .rs, .sh or .zip.
_ENDINGS = (
    "com|org|net|edu|gov|info|biz|io|dev|app|co|me|tv|eu|us|uk|ca|au|nz|de|at|ch|fr|be|nl|it|es|pt|br|se|no|dk"
    "|fi|cz|ru|ua|jp|cn|kr"
)
_HOST = rf"(?:www\.(?:[\w-]+\.)+[a-z]{{2,}}|(?:[\w-]+\.)+(?:{_ENDINGS}))"
_STRAY_MARK = r"""(?:[)\]}>.,;:!'"”»。]|%(?:20|22|27|29|3E|5D|7D|C2%A0|C2%BB|E2%80%9D|E3%80%82))"""

_BEGINS_WITH_A_HOST = re.compile(rf"{_HOST}(?::\d+)?(?:$|[/?])", re.IGNORECASE)
_DOUBLED_SCHEME = re.compile(r"(?:https?:?/*|/)(https?)(?::/*|//)(?=\w)", re.IGNORECASE)
_MANGLED_SCHEME = re.compile(r"(https?)(?:;?//|:/?)(?=\w)", re.IGNORECASE)
_ENDS_IN_A_MARK = re.compile(rf"{_STRAY_MARK}\Z", re.IGNORECASE)
_BARE_MAIL = re.compile(r"[\w.+-]+@(?:[\w-]+\.)+([a-z]{2,})(?:\?.*)?", re.IGNORECASE)
_RETINA_IMAGE = re.compile(r"@[\d.]+x\.")
_SIGNS = re.compile(
    rf"{_STRAY_MARK}/?\Z|[@(]|/https?\W|[^/]/{_HOST}(?:$|[/?:])",
    re.IGNORECASE,
)


class Correction(NamedTuple):
    link: str  # as it would be written, so perhaps relative
    change: str  # how a sentence about it begins
    is_doubtful: bool = False


def may_be_a_slip(url: str) -> bool:
    """A quick test of the address that a link led to. Only the link as written can tell for sure."""
    return len(url) <= _LONGEST and bool(_SIGNS.search(url))


def corrections(link: str) -> list[Correction]:
    """What a link without its fragment may have been meant as, the likeliest first."""
    if len(link) > _LONGEST:
        return []
    start = _with_its_start_corrected(link)
    found = [start] if start else []
    for each in _with_its_end_corrected(start.link if start else link):
        found.append(Correction(each.link, "Correcting both its ends", start.is_doubtful) if start else each)
    return [each for each in found if not _is_malformed_mail(each.link)]


def _with_its_start_corrected(link: str) -> Correction | None:
    if corrected := schemes.with_scheme_corrected(link):
        return Correction(corrected, "Correcting its scheme")
    if mail.is_mail(link):
        return _with_its_recipient_corrected(link)
    if scheme := _DOUBLED_SCHEME.match(link):
        return Correction(f"{scheme[1].lower()}://{link[scheme.end() :]}", "Writing its scheme once")
    if scheme := _MANGLED_SCHEME.match(link):
        return Correction(f"{scheme[1].lower()}://{link[scheme.end() :]}", "Correcting its scheme")
    if _BARE_MAIL.fullmatch(link) and not _RETINA_IMAGE.search(link):
        return Correction(mail.SCHEME + link, "Adding mailto:")
    if _BEGINS_WITH_A_HOST.match(link) or schemes.flaw_of(link) is Flaw.NO_SCHEME:
        may_be_a_file = "/" not in link and not link.lower().startswith("www.")  # such as notes.org
        return Correction(f"https://{link}", "Adding https://", may_be_a_file)
    return None


def _with_its_recipient_corrected(link: str) -> Correction | None:
    rest = link[len(mail.SCHEME) :].strip()
    if mail.is_mail(rest):
        return Correction(mail.SCHEME + rest[len(mail.SCHEME) :], "Writing its scheme once")
    corrected = re.sub(r"^([^@?]+@[\w.-]+),(?=[a-z]+($|\?))", r"\1.", rest)
    corrected = re.sub(r"^([^@?]+@[\w.-]+)&(?=\w+=)", r"\1?", corrected)
    return Correction(mail.SCHEME + corrected, "Correcting its punctuation") if corrected != rest else None


def _with_its_end_corrected(link: str) -> Iterator[Correction]:
    if link.count("(") == link.count(")") + 1:  # Markdown ends an address at the first bracket
        yield Correction(f"{link})", "Closing its bracket")
    for _ in range(_MOST_STRAY_MARKS):
        mark = _ENDS_IN_A_MARK.search(link)
        closes_a_bracket = link.endswith(")") and link.count("(") >= link.count(")")
        if not mark or closes_a_bracket or not mark.start():
            return
        link = link[: mark.start()]
        yield Correction(link, "Leaving out the punctuation at its end")


def _is_malformed_mail(link: str) -> bool:
    return mail.is_mail(link) and not mail.domains_of(mail.without_fields(link))
