"""Escapes a URL for each syntax, so that it never becomes markup or code."""

import re
from collections.abc import Callable

# Braces open an expression in MDX and in every template language that a source may pass through.
_NEVER_AS_IT_IS = re.compile(r"""[\x00-\x20\x7f"<>`{}\\]""")
_PAIRED_PARENTHESES = re.compile(r"[^()]*(\([^()]*\)[^()]*)*")
_LIKE_AN_ENTITY = re.compile(r"&(?=#?\w+;)")
_IPV6_HOST = re.compile(r"(https?:)?//\[[0-9a-f:]+\]|")


def anywhere(address: str) -> str:
    return _NEVER_AS_IT_IS.sub(_percent, address)


def in_attribute(address: str) -> str:
    return anywhere(address).replace("&", "&amp;").replace("'", "&#39;")


def in_srcset(address: str) -> str:
    return in_attribute(_encode("^,|,$", address))


def in_css(address: str) -> str:
    return _encode("['()]", anywhere(address))


def in_css_string(address: str) -> str:
    return _encode("'", anywhere(address))


def in_markdown(address: str) -> str:
    return _LIKE_AN_ENTITY.sub("&amp;", _in_prose(address))


def in_autolink(address: str) -> str:
    return _encode(r"\|", anywhere(address))


def in_rst(address: str) -> str:
    """Escapes for reStructuredText, where a final _ names a target and @ in a relative URL a mailbox."""
    return _encode("_$" if "://" in address else "_$|@", in_autolink(address))


def in_running_text(address: str) -> str:
    """Escapes a bare URL, whose end is marked only by its own characters."""
    emphasis = r"[*$^]|~(?=~)|(?<![a-zA-Z0-9])_|_(?![a-zA-Z0-9])"
    return _encode(rf"{emphasis}|;(?<=\w;)|[?!.,:;~'&+@-]$", _in_prose(address))


def in_rst_text(address: str) -> str:
    """Escapes a bare URL for docutils, which ends it at any character that its grammar does not allow."""
    address, mark, fragment = _encode(r"[^\x00-\x7f]|[()]", in_running_text(address)).partition("#")
    path, question, query = address.partition("?")
    fragment = fragment and mark + _encode("[?#]", fragment)
    return path + question + _encode("[?]", query) + fragment


def in_csv(in_cell: Callable[[str], str], address: str) -> str:
    return _encode(",", in_cell(address))


def _in_prose(address: str) -> str:
    host = _IPV6_HOST.match(address)
    assert host
    rest = _encode(r"[\[\]|]", anywhere(address[host.end() :]))
    return host[0] + (rest if _PAIRED_PARENTHESES.fullmatch(rest) else _encode("[()]", rest))


def _encode(pattern: str, address: str) -> str:
    return re.sub(pattern, _percent, address)


def _percent(match: re.Match[str]) -> str:
    return "".join(f"%{byte:02X}" for byte in match[0].encode())
