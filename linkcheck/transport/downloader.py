"""Scrapy's downloader, with a queue for each host in place of its slots.

The stock downloader cannot change a host's pace during a crawl, and its bookkeeping takes as long as
a request to a fast server does.
"""

import asyncio

from scrapy import Request
from scrapy.core.downloader.handlers import DownloadHandlers
from scrapy.core.downloader.middleware import DownloaderMiddlewareManager
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.utils.misc import build_from_crawler
from twisted.internet.defer import Deferred

from linkcheck.core import urls
from linkcheck.core.facts import Fault
from linkcheck.throttle.hosts import Host
from linkcheck.transport.messages import Check, Reply
from linkcheck.transport.network import Network

_MOST_BACKLOG = 3  # abandoned requests, for each of which a request that is alone gets more time


class HostQueueDownloader:
    def __init__(self, crawler: Crawler) -> None:
        self._network = Network.of(crawler)
        self._connections = asyncio.Semaphore(self._network.allowance.active)
        self.handlers = DownloadHandlers(crawler)
        self.middleware = build_from_crawler(DownloaderMiddlewareManager, crawler)
        self.active: set[Request] = set()

    def fetch(self, request: Request) -> Deferred[Response | Request]:
        return Deferred.fromFuture(asyncio.create_task(self._fetch(request)))

    async def _fetch(self, request: Request) -> Response | Request:
        self.active.add(request)
        try:
            return await self.middleware.download_async(self._download, request)
        finally:
            self.active.discard(request)

    async def _download(self, request: Request) -> Response:
        assert isinstance(request, Check)
        reply = await self._in_turn(request)
        if isinstance(reply, Reply) and not reply.sent:
            self._network.requests_unsent += 1
        return reply

    async def _in_turn(self, request: Check) -> Response:
        if self._network.folder and urls.is_within(request.url, self._network.options.start.url):
            request.meta["download_handler"] = "folder"
            return await self.handlers.download_request_async(request)
        host = self._network.hosts[request.origin.host]
        turn = await host.connections.acquire(request.url, request.alone)
        try:
            reply = await self._at_its_pace(host, request)
            assert isinstance(reply, Reply)
            reply.was_crowded = turn.is_crowded
            host.connections.note_result(reply.result)
            return reply
        finally:
            host.connections.release(turn)

    async def _at_its_pace(self, host: Host, request: Check) -> Response:
        """A request that waits for its host holds none of the connections that all hosts share."""
        while True:
            await host.wait_for_pace()
            if host.closed:
                return Reply.unsent(request, Fault.HOST_CLOSED)
            async with self._connections:
                if not host.seconds_to_wait:  # another request may have been sent meanwhile
                    host.note_request()
                    if request.alone and host.connections.may_be_overloaded:
                        backlog = min(len(host.connections.abandoned - {request.url}), _MOST_BACKLOG)
                        request.least_timeout = (1 + backlog) * self._network.options.timeout
                    return await self.handlers.download_request_async(request)

    def needs_backout(self) -> bool:
        return False

    async def stop(self) -> int:
        """For a second Ctrl-C. The first has ended every request already."""
        return 0

    def close(self) -> None:
        pass
