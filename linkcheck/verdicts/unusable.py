"""The verdict on a link that cannot be requested."""

from linkcheck.core import mail
from linkcheck.core.facts import Result
from linkcheck.core.schemes import Flaw, flaw_of
from linkcheck.verdicts.table import REPLACE, Verdict, confirmed, of_result

_FLAWS = {
    Flaw.LOCAL_FILE: confirmed(
        "invalid_url",
        "Names a file on a computer, which browsers do not open from a web page",
        "Upload the file, and link to it there.",
    ),
    Flaw.MISTYPED_SCHEME: confirmed("invalid_url", "The part before the colon is mistyped", REPLACE),
    Flaw.NO_SCHEME: confirmed("invalid_url", "The address lacks http:// or https://", REPLACE),
    Flaw.MALFORMED_MAIL: confirmed("invalid_url", "This is not a valid e-mail address", REPLACE),
}
_NO_MAIL_DOMAIN = confirmed("invalid_url", "The e-mail domain {domain} does not exist", REPLACE)


def verdict_on(result: Result) -> Verdict | None:
    """None for an e-mail address whose domains exist."""
    if mail.was_looked_up(result):
        return None if mail.domains_exist(result) else _NO_MAIL_DOMAIN.about(domain=result.detail)
    flaw = flaw_of(result.url)
    return _FLAWS[flaw] if flaw else of_result(result)
