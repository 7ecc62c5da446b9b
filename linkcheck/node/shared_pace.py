"""Takes turns at the Wayback Machine with the service's other scans."""

import asyncio
from typing import Any

from linkcheck.node import wire
from linkcheck.node.client import Client, LeaseLostError
from linkcheck.suggestions.archive_pace import ArchivePace
from linkcheck.transport.threads import in_thread

_RETRY_SECONDS = 30  # the look-ups can wait for the next scan


class SharedPace(ArchivePace):
    def __init__(self, client: Client) -> None:
        super().__init__()
        self._client = client

    async def take_turn(self) -> bool:
        while seconds := await self._ask(was_refused=False):
            await asyncio.sleep(seconds)
        return seconds is not None

    async def note_refusal(self) -> None:
        await self._ask(was_refused=True)

    async def _ask(self, was_refused: bool) -> Any:
        body = wire.pack({"was_refused": was_refused})
        try:
            return await in_thread(lambda: self._client.ask("archive", body, _RETRY_SECONDS))
        except LeaseLostError:
            return None
