"""The error that users see."""

import errno
import traceback
from collections.abc import Set

from linkcheck.core.advice import Message, Use, as_spider_argument

NO_SCAN = 2  # the exit status
OUT_OF_DESCRIPTORS = (errno.EMFILE, errno.ENFILE)


class ScanError(Exception):
    """A failure that leaves no report. The message is one sentence with the cause and the remedy."""

    def __init__(self, *parts: str | Use | Message) -> None:
        self.message = Message(*parts)
        super().__init__(self.message.spelled(as_spider_argument))


class StartError(ScanError):
    def __init__(self, start: str, cause: str, remedy: str | Message) -> None:
        super().__init__(f"Cannot scan {start}: {cause}; ", remedy, ".")
        self.cause = cause


def as_scan_error(
    error: BaseException, users_modules: Set[str] = frozenset(), while_loading: bool = False
) -> ScanError:
    if isinstance(error, ScanError):
        return error
    if isinstance(error, OSError) and error.errno in OUT_OF_DESCRIPTORS:
        return ScanError("This process may open too few files: raise the limit, as with ulimit -n 1024.")
    what = f"{type(error).__name__}: {str(error)[:200]}"
    if place := _place_in(users_modules, error):
        crash = ScanError(f"The scan failed in {place} ({what}): -L DEBUG prints the traceback.")
    elif users_modules and while_loading:
        cause = f"{type(error).__name__}: {str(error)[:600]}"
        crash = ScanError(f"Scrapy could not load the components that the settings name ({cause}).")
    else:
        crash = ScanError(
            f"linkcheck failed on an internal error ({what}): "
            "please report it, with the traceback that --debug prints (or -L DEBUG, for scrapy crawl)."
        )
    crash.__cause__ = error
    return crash


def _place_in(modules: Set[str], error: BaseException) -> str | None:
    """The innermost function of these modules in the error's traceback."""
    places = [
        f"{frame.f_globals['__name__']}.{frame.f_code.co_qualname}"
        for frame, _ in traceback.walk_tb(error.__traceback__)
        if frame.f_globals.get("__name__") in modules
    ]
    return places[-1] if places else None
