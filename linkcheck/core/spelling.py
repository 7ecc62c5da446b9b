"""Tells whether one word may be a mistyping of another."""


def one_edit_apart(one: str, other: str) -> bool:
    """Whether one character is added, left out, replaced, or swapped with its neighbour."""
    if one == other or abs(len(one) - len(other)) > 1:
        return False
    shared = 0
    while one[shared : shared + 1] == other[shared : shared + 1]:
        shared += 1
    one, other = one[shared:], other[shared:]
    is_swapped = one[:2] == other[:2][::-1] and one[2:] == other[2:]
    return is_swapped or one[1:] in (other, other[1:]) or one == other[1:]
