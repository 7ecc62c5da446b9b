"""Finds Chromium, and sets scrapy-playwright up to start it with no network of its own."""

import os
import shutil

from scrapy.settings import BaseSettings

from linkcheck.core.errors import ScanError

_NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "msedge")
# The relay answers a page's requests. What Playwright cannot intercept, such as a WebSocket, must fail.
_NO_NETWORK = [
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--disable-quic",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
]


def configure(settings: BaseSettings, pages_at_once: int) -> None:
    """Sets scrapy-playwright's settings. Raises ScanError."""
    launch = settings.getdict("PLAYWRIGHT_LAUNCH_OPTIONS")
    chosen = settings.get("CHROMIUM_PATH") or os.environ.get("CHROMIUM_PATH") or launch.get("executable_path")
    path = shutil.which(chosen) if chosen else next(filter(None, map(shutil.which, _NAMES)), None)
    if chosen and not path:
        raise cannot_start(f"{chosen} is not a program")
    launch |= {
        "executable_path": path,
        "args": [*launch.get("args", []), *_NO_NETWORK],
        "handle_sigint": False,
    }
    ours = {
        "PLAYWRIGHT_LAUNCH_OPTIONS": launch,
        "PLAYWRIGHT_MAX_PAGES_PER_CONTEXT": pages_at_once,
        "PLAYWRIGHT_DEFAULT_NAVIGATION_TIMEOUT": 0,
    }
    settings.setdict(ours, priority="cmdline")


def cannot_start(cause: str) -> ScanError:
    return ScanError(
        f"The option render needs Chromium, which could not be started ({cause}): install it with "
        "'apt install chromium' or 'playwright install chromium', or name it in CHROMIUM_PATH."
    )
