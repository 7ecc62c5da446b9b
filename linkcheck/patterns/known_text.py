"""The text that the scan has seen so far, to tell whether a page has any of its own."""

import re
from collections.abc import Iterable, Iterator

WORD = re.compile(r"[^\W\d_]+")
_FEW_WORDS = 3  # such as "sorted by price"
_PHRASE = 6  # words
_FEW_PHRASES = 6
_MOST_KEPT = 1_000_000  # of each kind. What is not kept looks new, which only costs requests.


class KnownText:
    """Holds hashes. Words alone would not do, since a large site has used nearly all of them."""

    def __init__(self) -> None:
        self._lines: set[int] = set()
        self._lines_of_content: set[int] = set()
        self._words: set[int] = set()
        self._phrases: set[int] = set()

    def learn(self, lines: list[str], labels: Iterable[str], is_content: bool = True) -> None:
        """`labels` are its title and the texts of its links."""
        unknown = self._unknown(lines)
        for known, more in (
            (self._phrases, _phrases_in(unknown)),
            (self._words, _words_in([*unknown, *labels])),
            (self._lines, map(hash, unknown)),
            (self._lines_of_content, map(hash, lines if is_content else ())),
        ):
            if len(known) < _MOST_KEPT:
                known.update(more)

    def has_all(self, lines: list[str]) -> bool:
        return not self._unknown(lines)

    def is_all_from_content(self, lines: list[str]) -> bool:
        return self._lines_of_content.issuperset(map(hash, lines))

    def has_all_but_trifles(self, title: str, lines: list[str]) -> bool:
        """Whether only numbers and a few words are new."""
        unknown = self._unknown(lines)
        has_few_words = len(_words_in([title, *unknown]) - self._words) <= _FEW_WORDS
        return has_few_words and len(set(_phrases_in(unknown)) - self._phrases) <= _FEW_PHRASES

    def _unknown(self, lines: list[str]) -> list[str]:
        return [line for line in lines if hash(line) not in self._lines]


def _words_in(lines: list[str]) -> set[int]:
    return set(map(hash, WORD.findall(" ".join(lines).lower())))


def _phrases_in(lines: list[str]) -> Iterator[int]:
    for line in lines:
        words = WORD.findall(line.lower())
        yield from map(hash, zip(*(words[start:] for start in range(_PHRASE)), strict=False))
