"""redirects.apache.conf

The rules compare the request line, which is the same in a virtual host and in .htaccess. The path that
`Redirect` and `RewriteRule` see is decoded, has no query, and in .htaccess has lost its folder.
"""

import re
from typing import TextIO
from urllib.parse import unquote_to_bytes

from linkcheck.formats.redirect_file import InexpressibleError, as_location, as_pattern, write_rules
from linkcheck.formats.redirect_rules import Move, moves_of
from linkcheck.formats.view import Report

_HEAD = """\
# Include this file in the site's virtual host, or paste it at the top of .htaccess. It needs mod_rewrite.
RewriteEngine On"""
_FLAGS = "[R=301,L,NE,QSD]"  # NE: do not escape it again; QSD: do not append the old query
_LONGEST_LINE = 8000  # over 8,190 bytes, a line in .htaccess makes every request fail
_LONGEST_FILE_NAME = 255


def write(report: Report, file: TextIO) -> None:
    write_rules(file, _HEAD, moves_of(report), _rule)


def _rule(move: Move) -> str:
    if "?" in move.new and move.new.endswith(("?", "&")):
        raise InexpressibleError("Apache would drop the last character of the new address")
    location = re.sub(r"[\\$%{]", r"\\\g<0>", as_location(move.new))
    lines = [
        *_conditions(move),
        rf'RewriteCond %{{THE_REQUEST}} "^\S+ {as_pattern(move.old)} HTTP/"',
        f'RewriteRule ^ "{location}" {_FLAGS}',
    ]
    if max(map(len, lines)) > _LONGEST_LINE:
        raise InexpressibleError("too long for Apache")
    return "\n".join(lines)


def _conditions(move: Move) -> list[str]:
    """Warning comments for requests that Apache may reject before it reaches the rule."""
    comments = []
    if "%2f" in move.old_path.lower():
        comments.append("# Needs AllowEncodedSlashes NoDecode in the virtual host.")
    if any(len(unquote_to_bytes(name)) > _LONGEST_FILE_NAME for name in move.old_path.split("/")):
        comments.append("# Needs to be in the virtual host: for .htaccess, a name in the path is too long.")
    return comments
