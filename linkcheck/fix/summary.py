"""What the command says after the diff."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import PurePosixPath

from linkcheck.fix.plan import Change, Plan
from linkcheck.fix.replacements import Move, Moves
from linkcheck.formats.view import counted

Namer = Callable[[PurePosixPath], str]
_MOST_GENERATED = 10


def left_over(plan: Plan, moves: Moves, name_of: Namer) -> Iterator[str]:
    if not_placed := [move for move in moves.sightings if move in plan.refused or move in plan.not_found]:
        yield f"Not placed: {counted(len(not_placed), 'address', 'addresses')}"
    for move in not_placed:
        yield _heading(move)
        for file, line, reason in sorted(set(plan.refused.get(move, ()))):
            yield f"    {name_of(file)}:{line}: {reason}"
        if sightings := plan.not_found.get(move):
            first, pages = sightings[0].place, {each.place.page for each in sightings}
            more = f" and {counted(len(pages) - 1, 'more page')}" if len(pages) > 1 else ""
            yield f"    no such link found in the sources: {first.raw} on {first.page}{more}"
    if plan.not_found:
        yield "A link that was not found is fixed already, or is in a template, front matter or a script."
    yield from _in_pdfs(moves)
    yield from files("Not read", plan.skipped, name_of)
    if moves.guesses:
        yield f"Not applied without --guesses: {counted(len(moves.guesses), 'guess', 'guesses')}"
        yield from map(_heading, moves.guesses)
    if dead := moves.other_actions["remove"]:
        yield f"Left to remove by hand: {counted(dead, 'dead address', 'dead addresses')}, in the report."
    if moves.other_actions["none"]:
        yield "This scan was stored without suggestions: scan again to get them."


def _in_pdfs(moves: Moves) -> Iterator[str]:
    if moves.in_pdfs:
        yield f"In PDFs, which must be made anew: {counted(len(moves.in_pdfs), 'address', 'addresses')}"
    for move, (first, *others) in moves.in_pdfs.items():
        more = f" and {counted(len(others), 'more place')}" if others else ""
        yield _heading(move)
        yield f"    {first.file or first.page}, page {first.pdf_page}{more}"


def files(title: str, reasons: Mapping[PurePosixPath, str], name_of: Namer) -> Iterator[str]:
    if reasons:
        yield f"{title}: {counted(len(reasons), 'file')}"
        yield from (f"  {name_of(file)}: {reason}" for file, reason in sorted(reasons.items()))


def generated(reasons: Mapping[PurePosixPath, str], name_of: Namer) -> Iterator[str]:
    if reasons:
        yield "Left alone, as the next build would undo a change. To edit a folder, give it as SOURCE_DIR:"
        listed = sorted(reasons.items(), key=lambda each: (len(each[0].parts), each[0]))
        yield from (f"  {name_of(path)}: {reason}" for path, reason in listed[:_MOST_GENERATED])
        if more := listed[_MOST_GENERATED:]:
            yield f"  and {len(more):,} more"


def interrupted(written: list[Change], left: int, name_of: Namer) -> Iterator[str]:
    if left:
        yield f"Stopped with {counted(left, 'file')} left to change: run it again for those."
        yield from (f"  changed: {name_of(change.file)}" for change in written)


def verdict(changes: list[Change], is_written: bool) -> str:
    if not changes:
        return "Nothing was changed." if is_written else "Nothing to change."
    extent = f"{counted(sum(change.links for change in changes), 'link')} in {counted(len(changes), 'file')}"
    if is_written:
        return f"Changed {extent}. Build and scan again to confirm."
    return f"Would change {extent}. Add --write to do so."


def _heading(move: Move) -> str:
    return f"  {move.old} -> {move.new}"
