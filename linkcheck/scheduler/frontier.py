"""The frontier: decides which addresses still need a request, from what is needed and known of each."""

import math
from collections.abc import Callable, Iterable

from linkcheck.core import content, urls
from linkcheck.core.chains import MAX_HOPS
from linkcheck.core.content import Format
from linkcheck.core.facts import Address, Fault, Need, Result, Skip
from linkcheck.core.scope import Scope
from linkcheck.extract.document import Invalid
from linkcheck.options import Options
from linkcheck.patterns import order
from linkcheck.store.queue import Lane, Waiting
from linkcheck.store.store import Store

_GO_NO_FURTHER = MAX_HOPS  # as an address's `hops`: it is no reason to follow that address's redirect
_MAX_CACHED = 250_000


class Frontier:
    def __init__(self, store: Store, scope: Scope, options: Options, announce: Callable[[str], None]) -> None:
        """`announce` gets the name of a host that may have work."""
        self._addresses = store.addresses
        self._queue = store.queue
        self._scope = scope
        self._options = options
        self._announce = announce
        self._cache: dict[str, Address] = {}
        self._cache_is_complete = not store.resumed
        self._busy: dict[str, Address] = {}  # being asked for right now
        # A new address reaches the queue as a request, by way of the spider and its middlewares.
        self._unrequested: dict[str, bool] = {}
        self._in_transit: dict[str, bool] = {}
        self.is_halted = False  # requests under way may end, but no more begin
        self.pages_left = options.max_pages or math.inf
        self._early_sitemaps_left = 20  # read before `max_requests` runs out, to tell the site's size
        self.is_final = False  # what is wanted from here on must not change how much of the site is checked
        self._links_found = 0
        self._last_link_id = math.inf  # the last within `max_links`
        self._pages_named_like_files: set[str] = set()  # the top folders that have some
        self.last_id = 0  # of the address that was added last

    def want(self, url: str, needs: int, depth: int, hops: int = 0, pattern: str = "") -> Address:
        """Notes what the scan needs of an address. If that takes a request, `new_urls` will name it.

        An address keeps its pattern only as long as it is always wanted with one.
        """
        address = self._cache.get(url) or self._find(url)  # the first is only quicker
        if address is None:
            return self._add(url, needs, depth, hops, pattern)
        asks_more = needs & ~address.needs or depth < address.depth or hops < address.hops
        if (
            (asks_more or (address.pattern and not pattern))
            and not isinstance(url, Invalid)
            and self._may_change(address)
        ):
            address.pattern = pattern and address.pattern
            self._strengthen(address, needs, depth, hops)
        return address

    def is_linked_page(self, url: str) -> bool:
        address = self._find(url)
        return bool(address and address.needs & Need.LINKED and address.needs & Need.PAGE)

    def pattern_of(self, url: str) -> str:
        address = self._find(url)
        return address.pattern if address else ""

    def queue_again(self, address: Address) -> None:
        """For an address that was taken, and then put off."""
        address = self._find(address.url) or address
        if address.url not in self._busy:
            self._addresses.update(address)
            self._dequeue(address)
            self._place(address)

    def restore(self) -> None:
        """Queue all that an earlier run left open."""
        if self._options.max_links:
            self._links_found, self._last_link_id = 0, math.inf
            for address in self._addresses.valid_links():
                self._count_link(address)
        for stored in self._addresses.pending():
            address = self._cache.get(stored.url) or self._cached(stored)
            if result := self._addresses.result_of(address.url):
                self._follow_up(address, result)
            elif self._scope.tokens_in(stored.url, stored.needs):
                self._addresses.skip(address, Skip.UNSAFE)  # the earlier run may have trusted more
            else:
                self._ask(address)

    def drop_waiting(self) -> None:
        self._queue.clear()
        self._unrequested.clear()

    def ask_again(self, answered: Iterable[str]) -> None:
        """Forgets these addresses' results, and has them requested again."""
        for address in filter(None, map(self._find, answered)):
            self._addresses.forget_result(address.url)
            self._ask(address)

    def ask_anew(self, address: Address) -> None:
        """Forgets an address's result or skip, and has it requested again."""
        address = self._cache.get(address.url) or self._cached(address)
        self._addresses.forget_result(address.url)
        self._addresses.update(address)
        self._ask(address)

    def new_urls(self) -> list[str]:
        """The addresses to make requests for, each once. `enqueue` expects them back."""
        new = list(self._unrequested)
        self._in_transit |= self._unrequested
        self._unrequested.clear()
        return new

    def enqueue(self, url: str) -> bool:
        """Queues an address whose request has reached the scheduler. False if it is no longer wanted."""
        address = self._find(url)
        if address is None or not self._recall(url):
            return False
        reads = self.pages_left > 0 and self.reading(url, address.needs, address.depth)
        if address.needs & Need.SITEMAP and self._early_sitemaps_left > 0:
            self._early_sitemaps_left -= 1
            reads = True
        host = urls.parts_of(url).host
        lane = self._reading_lane(address) if reads else Lane.TEST
        self._queue.add(host, Waiting(lane, address.depth, address.id, url))
        self._announce(host)
        return True

    def _reading_lane(self, address: Address) -> int:
        if self._options.max_depth is not None:  # only a breadth-first crawl finds each page's true depth
            return Lane.CONTENT
        return order.lane_of(address, order.section_of(self._scope.start_page or address.url))

    @property
    def has_work(self) -> bool:
        is_waiting = self._unrequested or self._in_transit or self._queue.length
        return bool(self._busy or (is_waiting and not self.is_halted))

    def take(self, host: str, waiting: Waiting) -> Address:
        """Takes an address from the queue. It is the caller's until `settle`."""
        self._queue.take(host, waiting)
        address = self._find(waiting.url)
        assert address
        self._busy[address.url] = address
        return address

    def take_address(self, url: str) -> Address | None:
        """Like `take`, out of turn. None if the address is not waiting."""
        address = self._find(url)
        if address is None or not (self._recall(url) or self._dequeue(address)):
            return None
        self._busy[url] = address
        return address

    def exclude_outstanding(self) -> None:
        """Records as excluded the addresses whose request or response never came back."""
        for address in filter(None, map(self._find, [*self._in_transit, *self._busy])):
            self._addresses.skip(address, Skip.UNTRIED if self.is_final else Skip.EXCLUDED)
        self._in_transit.clear()
        self._busy.clear()

    def reserve(self, url: str, needs: int, depth: int, hops: int = 0) -> Address:
        """Make an address the caller's until `settle`, whatever is known of it."""
        address = self.want(url, needs, depth, hops)
        self._recall(url)
        self._dequeue(address)
        self._busy[url] = address
        return address

    def end_of_chain(self, url: str, depth: int) -> Address:
        """The entry for a cookie chain's last address. A direct link to it gets its own request."""
        return self.want(url, 0, depth, _GO_NO_FURTHER)

    def settle(self, address: Address, result: Result | None) -> None:
        """Takes back an address whose result or skip is stored, and follows the result up."""
        del self._busy[address.url]
        if result:
            self._follow_up(address, result)

    def count_page(self) -> None:
        self.pages_left -= 1
        if not self.pages_left:
            self._queue.merge_lanes()  # from here on, all is tested nearest first

    def refund_page(self) -> None:
        """For one that proved to be only an error page."""
        self.pages_left += 1

    def reading(self, url: str, needs: int, depth: int) -> int:
        """The needs for which a request for this address should fetch the body."""
        reading = self._scope.reading(url, needs)
        if reading & Need.PDF and self._page_limit(depth):
            reading &= ~Need.PDF
        if reading & Need.PAGE and (self._page_limit(depth) or self._is_a_file_so_far(url)):
            return reading & ~Need.MARKUP
        return reading

    def _may_change(self, address: Address) -> bool:
        if not self.is_final:
            return True
        # More needs could undo its skip, or have its links followed after all.
        is_own_page = address.needs & Need.PAGE and self._scope.is_own(address.url)
        return not (is_own_page or self._addresses.why_skipped(address.url))

    def _is_a_file_so_far(self, url: str) -> bool:
        if not content.names_a_file(url) or urls.top_folder_of(url) in self._pages_named_like_files:
            return False
        result = self._addresses.result_of(url)
        if result and result.works and content.is_html(result.content_type):
            self._pages_named_like_files.add(urls.top_folder_of(url))  # as in a wiki's /File:Logo.png
        return result is None

    def _page_limit(self, depth: int) -> Skip | None:
        if self._options.max_depth is not None and depth > self._options.max_depth:
            return Skip.MAX_DEPTH
        return None if self.pages_left > 0 else Skip.MAX_PAGES

    def _find(self, url: str) -> Address | None:
        if address := self._cache.get(url):
            return address
        address = None if self._cache_is_complete else self._addresses.find(url)
        return address and self._cached(address)

    def _cached(self, address: Address) -> Address:
        if len(self._cache) >= _MAX_CACHED:
            self._cache, self._cache_is_complete = dict(self._busy), False
        self._cache[address.url] = address
        return address

    def _add(self, url: str, needs: int, depth: int, hops: int, pattern: str) -> Address:
        address = self._cached(self._addresses.add(url, needs, depth, hops, pattern))
        self.last_id = address.id
        if isinstance(url, Invalid):
            self._addresses.record(address, Result(url, fault=Fault.INVALID_URL))
        elif needs & Need.UNWRITTEN:  # such a link often opens an editor
            self._addresses.record(address, Result(url, fault=Fault.UNWRITTEN))
        elif needs & Need.MIXED:
            self._addresses.record(address, Result(url, fault=Fault.MIXED_CONTENT))
        else:
            self._count_link(address)
            self._ask(address)
        return address

    def _count_link(self, address: Address) -> None:
        limited = self._options.max_links and address.needs & Need.LINKED
        if limited and not self._scope.skip_reason(address.url, address.needs):
            self._links_found += 1
            if self._links_found == self._options.max_links:
                self._last_link_id = address.id

    def _strengthen(self, address: Address, needs: int, depth: int, hops: int) -> None:
        was_queued = self._dequeue(address)
        address.needs |= needs
        address.depth = min(address.depth, depth)
        address.hops = min(address.hops, hops)
        self._addresses.update(address)
        if address.url not in self._busy:
            self._place(address)
        if was_queued:  # it needs a new place in the queue, but no second request
            self.enqueue(address.url)

    def _place(self, address: Address) -> None:
        if result := self._addresses.result_of(address.url):
            self._follow_up(address, result)
        else:
            self._ask(address)

    def _follow_up(self, address: Address, result: Result) -> None:
        hops = address.hops + len(result.via) + 1
        if address.needs & Need.GET and result.redirected_head:
            self._ask(address)
        elif address.needs & Need.SAFE and result.fault in (Fault.UNWRITTEN, Fault.MIXED_CONTENT):
            self.ask_anew(address)  # an ordinary link leads there too
        elif address.needs & Need.HOW_LOADED & ~result.loaded_as and self._may_mind_headers(address, result):
            self.ask_anew(address)
        elif result.location and not result.fault and hops <= MAX_HOPS:
            self.want(result.location, passed_on(address.needs), address.depth, hops)
        elif result.works and result.url != address.url and self._answers_for_itself(result):
            if not result.via or self._scope.reading(result.url, address.needs) & ~result.read_for:
                self.want(result.url, passed_on(address.needs), address.depth, _GO_NO_FURTHER)
        elif result.works:
            self._read_if_unread(address, result)

    def _may_mind_headers(self, address: Address, result: Result) -> bool:
        """Whether an address that was requested as a link may answer otherwise to a page that loads it."""
        if self._scope.is_own(address.url):
            return result.status == 403
        return result.status is not None and not (self.is_final or result.read_for & Need.MARKUP)

    def _answers_for_itself(self, result: Result) -> bool:
        """Whether the last address of a chain can be read without the chain's cookies."""
        own_result = self._addresses.result_of(result.url)
        return own_result is None or own_result.works

    def _read_if_unread(self, address: Address, result: Result) -> None:
        if not address.needs & Need.BODY:
            return
        unread = self._scope.reading(result.url, address.needs) & ~result.read_for
        is_html = content.is_html(result.content_type)
        if result.sniffed:
            unread &= ~Need.SNIFF
        if is_html and result.read_for:
            unread &= ~Need.SITEMAP  # a guess at a sitemap has been redirected to a page
        body_format = content.format_of(unread, result.content_type) if unread else None
        is_limited = body_format is Format.PDF or (body_format is Format.HTML and unread & Need.PAGE)
        if is_limited and (limit := self._page_limit(address.depth)):
            self._addresses.skip(address, limit)
        elif body_format:
            self._ask(address)
        elif is_html and address.needs & Need.PAGE and self._scope.leaves_out(address.url):
            self._addresses.skip(address, Skip.NOT_INCLUDED)

    def _ask(self, address: Address) -> None:
        if not address.needs:  # it only holds the document that a chain with cookies ended in
            return
        why = self._scope.skip_reason(address.url, address.needs)
        if not why and address.needs & Need.LINKED and address.id > self._last_link_id:
            why = Skip.MAX_LINKS
        if why:
            self._recall(address.url)
            self._addresses.skip(address, why)
        elif address.url not in self._in_transit:
            self._unrequested[address.url] = True

    def _recall(self, url: str) -> bool:
        """Whether it was on its way to the queue."""
        return self._in_transit.pop(url, False) or self._unrequested.pop(url, False)

    def _dequeue(self, address: Address) -> bool:
        return self._queue.remove(urls.parts_of(address.url).host, address.depth, address.id)


def passed_on(needs: int) -> int:
    """What a redirect's target inherits."""
    evidence = Need.NAMED | Need.LOADED | Need.TEXT_LINK | Need.BUTTON
    return needs & (Need.BODY | Need.UNCAPPED | Need.HOW_LOADED | Need.FORMER_REFERRER | evidence) | Need.SAFE
