"""A quick filter that rules out, without parsing, the files that cannot hold a link to replace."""

import re
from collections import defaultdict
from collections.abc import Iterable

_ESCAPE = re.compile(r"%[0-9a-fA-F]{2}")
_TO_WORDS = bytes(ord(chr(byte).lower()) if chr(byte).isalnum() and byte < 128 else 32 for byte in range(256))
# A source may spell the same address without these.
_OPTIONAL = {b"http", b"https", b"www", b"html", b"htm", b"index"}


class Sieve:
    def __init__(self, spellings: Iterable[str]) -> None:
        self._by_longest_word: dict[bytes, set[frozenset[bytes]]] = defaultdict(set)
        for spelling in spellings:
            words = frozenset(_words(spelling) - _OPTIONAL)
            self._by_longest_word[max(words, key=len, default=b"")].add(words)

    def lets_through(self, text: str) -> bool:
        """Whether the text has all the words of any one address."""
        words = _words(text) | {b""}
        longest = words & self._by_longest_word.keys()
        return any(wanted <= words for word in longest for wanted in self._by_longest_word[word])


def _words(text: str) -> set[bytes]:
    unescaped = _ESCAPE.sub(lambda escape: chr(int(escape[0][1:], 16)), text)
    return set(unescaped.encode("ascii", "replace").translate(_TO_WORDS).split())
