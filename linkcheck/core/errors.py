"""The error that users see."""

NO_SCAN = 2  # the exit status


class ScanError(Exception):
    """There is no scan to report. The message is a sentence that names the cause and the way out."""


class StartError(ScanError):
    def __init__(self, start: str, cause: str, way_out: str) -> None:
        super().__init__(f"Cannot scan {start}: {cause}; {way_out}.")
        self.cause = cause


def as_scan_error(error: BaseException) -> ScanError:
    if isinstance(error, ScanError):
        return error
    crash = ScanError(
        f"linkcheck failed on an internal error ({type(error).__name__}: {str(error)[:200]}): "
        "please report it, with the traceback that --debug prints (or -L DEBUG, for scrapy crawl)."
    )
    crash.__cause__ = error
    return crash
