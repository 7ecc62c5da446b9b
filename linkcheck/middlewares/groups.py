"""Runs neighbouring middlewares as one, since Scrapy's call of a hook costs more than most of them do."""

from contextlib import suppress

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.utils.misc import build_from_crawler, load_object

from linkcheck.middlewares.base import ExchangeMiddleware
from linkcheck.transport.exchange import Exchange
from linkcheck.transport.request_state import RequestState


class MiddlewareGroup(ExchangeMiddleware):
    """Calls the ExchangeMiddlewares that a setting lists, in the order in which Scrapy would."""

    setting: str

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self.members: list[ExchangeMiddleware] = []
        for path in crawler.settings.getlist(self.setting):
            with suppress(NotConfigured):
                self.members.append(build_from_crawler(load_object(path), crawler))
        self._exchange_hooks = [member.process_exchange for member in reversed(self.members)]

    async def process_exchange(
        self, request: Request, state: RequestState, exchange: Exchange
    ) -> Request | None:
        for hook in self._exchange_hooks:
            if next_request := await hook(request, state, exchange):
                return next_request
        return None


class AfterLastTry(MiddlewareGroup):
    """Its members see a response or failure once the retries are over, and no request."""

    setting = "AFTER_LAST_TRY_MIDDLEWARES"


class EachTry(MiddlewareGroup):
    """Its members see each try of a request, and decide on the next. They may change or skip a request."""

    setting = "EACH_TRY_MIDDLEWARES"

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._request_hooks = [
            each.process_request for each in self.members if hasattr(each, "process_request")
        ]

    async def process_request(self, request: Request) -> None:
        for hook in self._request_hooks:
            await hook(request)
