"""Recognises bot walls, whatever status they come with."""

import re
from collections.abc import Iterable

MAX_WALL_BYTES = 64 * 1024
_HEADERS = {
    b"cf-mitigated": "Cloudflare",
    b"x-amzn-waf-action": "AWS WAF",
    b"x-vercel-mitigated": "Vercel",
    b"sg-captcha": "SiteGround",
    b"x-sucuri-block": "Sucuri",
}
# A challenge sets these, also in its answer to a HEAD.
_COOKIES = {
    "Anubis": re.compile(r"[^=]*(anubis-cookie-test|-cookie-verification)[^=]*=[^;\s]"),
    "Fastly": re.compile(r"_fs_ch_st_[^=]*=[^;\s]"),
}
# Each mark is markup, not text, so that an article about a wall is not taken for one.
_MARKUP = {
    "Cloudflare": rb"<script[^<]*window\._cf_chl_opt|<title>Attention Required! \| Cloudflare"
    rb'|<div class="cf-browser-verification',
    "AWS WAF": rb"<script[^<]*window\.gokuProps",
    "Imperva": rb'<iframe[^<>]*src="/_Incapsula_Resource'
    rb'|<script src="/_Incapsula_Resource[^<]*</script>\s*<body>\s*</body>',
    "DataDome": rb"<script[^<]*\.captcha-delivery\.com",
    "HUMAN": rb"<div id=.px-captcha|<meta[^<>]*content=.px-captcha",
    "Anubis": rb'<script id="anubis_challenge"',
    "Sucuri": rb"<script[^<]*sucuri_cloudproxy_js",
    "SiteGround": rb"<meta[^<>]*/\.well-known/sgcaptcha",
    "Fastly": rb"<title>Client Challenge</title>",
    "DDoS-Guard": rb"<title>DDoS-Guard</title>",
    "ModSecurity": rb"<title>Not Acceptable!</title>",
    "Wordfence": rb"<title>Your access to this site has been limited",
    "Amazon": rb"<!--\s*To discuss automated access to Amazon",
}
_ANY_MARKUP = re.compile(b"|".join(_MARKUP.values()))
_CAPTCHA_ADDRESS = re.compile(
    r"//[^/]*google\.[a-z.]+/sorry/|//validate\.perfdrive\.com/|/\.within\.website/|/(show|sg)?captcha/?\?",
    re.IGNORECASE,
)


def wall_in(
    header_names: Iterable[bytes], cookies: Iterable[str], body: bytes, location: str | None
) -> str | None:
    """The name of the bot wall that sent this response, if any."""
    for header in header_names:
        if name := _HEADERS.get(header.lower()):
            return name
    for cookie in cookies:
        if name := next((name for name, pattern in _COOKIES.items() if pattern.match(cookie)), None):
            return name
    if location and _CAPTCHA_ADDRESS.search(location):
        return "a captcha"
    if len(body) <= MAX_WALL_BYTES and (mark := _ANY_MARKUP.search(body)):
        return next(name for name, pattern in _MARKUP.items() if re.match(pattern, mark[0]))
    return None
