"""Every address that a stored scan checked."""

from collections.abc import Iterator

from linkcheck.core import content
from linkcheck.core.chains import follow
from linkcheck.store.store import EarlierScan

COLUMNS = ("url", "status", "list", "final_url", "content_type", "duration_ms")


def checked_addresses(scan: EarlierScan) -> Iterator[dict[str, object]]:
    for address in scan.addresses.linked(working=True):
        chain = follow(address.url, scan.addresses.result_of)
        if (result := chain.result) and not scan.findings.is_not_checked(address.url):
            media_type = content.media_type(result.content_type) or None
            listing = scan.findings.list_of(address.url)
            values = (address.url, result.status, listing, chain.final_url, media_type, result.duration_ms)
            yield dict(zip(COLUMNS, values, strict=True))
