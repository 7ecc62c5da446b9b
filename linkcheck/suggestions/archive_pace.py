"""Spaces out a scan's requests to the Wayback Machine."""

import asyncio

PAUSE_SECONDS = 2.5  # it allows 30 requests a minute


class ArchivePace:
    """For a scan that has the archive to itself. A node of the service shares the pace with other scans."""

    def __init__(self) -> None:
        self._has_asked = False

    async def take_turn(self) -> bool:
        """Waits until the next request may be sent. False if none may."""
        await asyncio.sleep(PAUSE_SECONDS if self._has_asked else 0)
        self._has_asked = True
        return True

    async def note_refusal(self) -> None:
        """Called when the archive has rate-limited or blocked a request."""
