"""Addresses that stand in running text."""

import re

# Not within a word, nor within another address such as an archive's.
BARE = r"(?<![^\s(\[*_~|>\"'“‘«（])(?i:https?)://[^\s<]+"  # noqa: RUF001
_TRAILING = "?!.,:;*_~'\"”’»…。、，）|"  # noqa: RUF001
_CLOSING = {")": "(", "]": "["}


def trimmed(text: str) -> str:
    """Without the punctuation of the sentence around it."""
    text = re.split(r"\]\(|\]\[", text, maxsplit=1)[0]
    unpaired = {closing: text.count(closing) - text.count(opening) for closing, opening in _CLOSING.items()}
    end = len(text)
    while (last := text[end - 1]) in _TRAILING or unpaired.get(last, 0) > 0:
        if last in unpaired:
            unpaired[last] -= 1
        end -= 1
    return text[:end]
