"""Bare URLs in running text."""

import re

# Chinese and Japanese put no space around an address, nor after punctuation.
WIDE_PUNCTUATION = r"\u3001\u3002\u3008-\u3011\uff01\uff08\uff09\uff0c\uff1a\uff1b\uff1f“”"
_WIDE = r"\u3000-\u9fff\uff00-\uffef"
# Not within a word, nor within another address such as an archive's.
BARE = rf"(?<![^\s(\[*_~|>\"'“”‘«{_WIDE}])(?i:https?)://[^\s<{WIDE_PUNCTUATION}]+"  # noqa: RUF001
_TRAILING = "?!.,:;*_~'\"’»…|"  # noqa: RUF001
_CLOSING = {")": "(", "]": "["}


def trimmed(text: str) -> str:
    """Strips the surrounding sentence's punctuation from a bare URL."""
    text = re.split(r"\]\(|\]\[", text, maxsplit=1)[0]
    unpaired = {closing: text.count(closing) - text.count(opening) for closing, opening in _CLOSING.items()}
    end = len(text)
    while (last := text[end - 1]) in _TRAILING or unpaired.get(last, 0) > 0:
        if last in unpaired:
            unpaired[last] -= 1
        end -= 1
    return text[:end]
