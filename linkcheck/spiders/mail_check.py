"""The phase that looks up the domains of `mailto:` links. One that does not exist gives its links a row."""

from itertools import islice

from linkcheck.core import mail, urls
from linkcheck.core.facts import NO_CONNECTION, Fault, Need
from linkcheck.scan import Scan

_MOST_CONTROLS = 3


async def check_mail_domains(scan: Scan) -> None:
    addresses = scan.store.addresses
    waiting = {
        address.id: domains
        for address in (addresses.mail() if scan.options.external else ())
        if (domains := mail.domains_of(address.url))
        and not ((result := addresses.result_of(address.url)) and mail.was_looked_up(result))
        and not scan.scope.excludes(address.url)
    }
    # Behind a proxy, names are the proxy's to resolve.
    wanted = {
        domain: None
        for domains in waiting.values()
        for domain in domains
        if not scan.network.proxies.for_origin(urls.parts_of(f"https://{domain}/"))
    }
    if not wanted:
        return
    from linkcheck.transport.mail_domains import look_up  # many scans are spared the import

    exists = await look_up(wanted, await _controls(scan), scan.network.resolver)
    for address_id, domains in waiting.items():
        address = addresses.get(address_id)
        missing = next((domain for domain in domains if exists.get(domain) is False), "")
        if missing:
            address.needs |= Need.LINKED
            addresses.update(address)
        if missing or all(domain in exists for domain in domains):
            addresses.record(address, mail.looked_up(address.url, missing))


async def _controls(scan: Scan) -> list[str]:
    """A few public hosts of other sites that have answered in this scan."""
    answered = scan.store.addresses.answered_without(
        NO_CONNECTION | {Fault.INVALID_URL, Fault.PRIVATE_ADDRESS}
    )
    own_host = urls.host_of(scan.scope.root or scan.options.start.url)
    hosts = (urls.parts_of(url).host for url in answered if urls.host_of(url) != own_host)
    names = dict.fromkeys(host for host in hosts if not (urls.as_ip(host) or urls.is_localhost(host)))
    is_on_an_intranet = scan.network.resolver.is_on_an_intranet
    return [name for name in islice(names, _MOST_CONTROLS) if not await is_on_an_intranet(name)]
