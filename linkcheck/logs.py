"""What Scrapy logs about a crawl."""

from scrapy import Request, Spider
from scrapy.http import Response
from scrapy.logformatter import LogFormatter, LogFormatterResult


class QuietFormatter(LogFormatter):
    def crawled(self, request: Request, response: Response, spider: Spider) -> LogFormatterResult | None:  # type: ignore[override]
        """Making a record for each request, only for the handler to drop it, takes 5% of a fast scan."""
        is_shown = spider.settings["LOG_LEVEL"] in ("DEBUG", 10)
        return super().crawled(request, response, spider) if is_shown else None
