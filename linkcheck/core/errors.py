"""The error that users see."""

import errno

NO_SCAN = 2  # the exit status
OUT_OF_DESCRIPTORS = (errno.EMFILE, errno.ENFILE)


class ScanError(Exception):
    """There is no scan to report. The message is a sentence that names the cause and the way out."""


class StartError(ScanError):
    def __init__(self, start: str, cause: str, way_out: str) -> None:
        super().__init__(f"Cannot scan {start}: {cause}; {way_out}.")
        self.cause = cause


def as_scan_error(error: BaseException) -> ScanError:
    if isinstance(error, ScanError):
        return error
    if isinstance(error, OSError) and error.errno in OUT_OF_DESCRIPTORS:
        return ScanError("This process may open too few files: raise the limit, as with ulimit -n 1024.")
    crash = ScanError(
        f"linkcheck failed on an internal error ({type(error).__name__}: {str(error)[:200]}): "
        "please report it, with the traceback that --debug prints (or -L DEBUG, for scrapy crawl)."
    )
    crash.__cause__ = error
    return crash
