"""Scrapy's signals, without the cost of those that nothing receives."""

from collections.abc import Callable
from typing import Any

from pydispatch import dispatcher
from scrapy import Spider
from scrapy.crawler import Crawler
from scrapy.settings import Settings
from scrapy.signalmanager import SignalManager


def has_receivers(sender: object, signal: object) -> bool:
    """Like asking `dispatcher.getAllReceivers`, which raises and catches an exception for each miss."""
    for each in (sender, dispatcher.Any):
        by_signal = dispatcher.connections.get(id(each), ())
        if signal in by_signal or dispatcher.Any in by_signal:
            return True
    return False


class FastSignalManager(SignalManager):
    """A request sends six signals, and to look for their receivers would take 4% of a fast scan."""

    def __init__(self, sender: object) -> None:
        super().__init__(sender)
        self.counters: dict[object, Callable[[], None]] = {}  # by signal: called without the dispatcher

    def send_catch_log(self, signal: object, **kwargs: Any) -> list[Any]:
        if count := self.counters.get(signal):
            count()
        if has_receivers(kwargs.get("sender", self.sender), signal):
            return super().send_catch_log(signal, **kwargs)
        return []


class FastSignalsCrawler(Crawler):
    def __init__(self, spidercls: type[Spider], settings: Settings) -> None:
        super().__init__(spidercls, settings)
        self.signals = FastSignalManager(self)
