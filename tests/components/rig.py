"""A real scan with no engine and no network, on which to try one component."""

import asyncio

from scrapy.crawler import Crawler
from scrapy.http import Headers
from scrapy.statscollectors import MemoryStatsCollector
from scrapy.utils.misc import build_from_crawler, load_object

from linkcheck.core.facts import Need
from linkcheck.spiders.addon import OpenScan
from linkcheck.spiders.report_rows import build_report
from linkcheck.spiders.site import SiteSpider
from linkcheck.transport import responses
from linkcheck.transport.exchange import Exchange
from linkcheck.transport.request_state import DownloadError, RequestState, state_of

SITE = "http://site.test/"
LINK = Need.LINKED | Need.SAFE


def url_of(address):
    """`/a` is on the site; `other/a` is on other.test."""
    host, _, path = address.partition("/")
    return f"http://{host or 'site'}.test/{path}"


def request_for(address, needs=LINK, /, method="GET", **state):
    return RequestState(url_of(address), needs, **state).to_request(method=method)


def result_of(request):
    return state_of(request).exchange.result


async def is_waiting(task):
    for _ in range(5):
        await asyncio.sleep(0)
    return not task.done()


class Rig:
    """As after the start page has been read. It also stands in for the engine."""

    def __init__(self, out, **options):
        self.crawler = crawler = Crawler(SiteSpider)
        options = {"start": SITE, "out": out, "profile": "full"} | options
        self.spider = crawler.spider = SiteSpider.from_crawler(crawler, **options)
        OpenScan(crawler).update_settings(crawler.settings)
        crawler.stats, crawler.engine = MemoryStatsCollector(crawler), self
        crawler.request_fingerprinter = self.build(
            load_object(crawler.settings["REQUEST_FINGERPRINTER_CLASS"])
        )
        self.scan = scan = self.spider.scan
        scan.started, scan.scope.start_page, scan.scope.root = True, SITE, SITE
        self.hosts = scan.network.hosts
        self.downloaded = []  # the addresses that a component has asked the engine for
        self.server = lambda request: self.respond(request, 404)

    def build(self, component):
        return build_from_crawler(component, self.crawler)

    async def download_async(self, request):
        self.downloaded.append(request.url)
        return self.server(request)

    def respond(self, request, status=200, headers=(), body=b""):
        """The response, as the download handler gives it."""
        state = state_of(request)
        headers = Headers({"Content-Type": "text/html"} | dict(headers))
        state.exchange = None
        made = responses.HtmlResponse(request.url, status=status, headers=headers, body=body)
        exchange = responses.exchange_for(request, state, made, self.scan.network)
        exchange.sent = True
        state.times_sent += 1
        return made

    def fail(self, request, fault):
        """The exception, as the download handler raises it."""
        state = state_of(request)
        state.exchange = Exchange(responses.new_result(request, state), sent=True)
        state.exchange.result.fault = fault
        state.times_sent += 1
        return DownloadError(fault)

    async def asks_again(self, middleware, request, outcome, headers=()):
        """`outcome` is a status or a fault."""
        if isinstance(outcome, int):
            passed_on = self.respond(request, outcome, headers)
            returned = await middleware.process_response(request, passed_on)
        else:
            passed_on, returned = (
                None,
                await middleware.process_exception(request, self.fail(request, outcome)),
            )
        assert returned is request or returned is passed_on
        return returned is request

    def finish(self):
        """Keeps it as a complete scan, for the next to look back on."""
        self.scan.stopped_by = None
        build_report(self.scan, self.crawler.stats)
        self.scan.save()

    def close(self):
        self.scan.store.close()
