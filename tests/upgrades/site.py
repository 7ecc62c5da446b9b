"""The site that the released files in this folder were made from."""

import sqlite3
from contextlib import closing
from pathlib import Path

from tests.support.web import Serve, anchors, moved

HERE = Path(__file__).parent
SITE = "http://example.test/"
OUTSIDE = "http://other.test/gone"


def serve_site(web):
    """Returns the variables that make the server a proxy, so that the addresses need no port."""
    pages = [web.page(f"{SITE}p/{n}", "/menu-gone", f"/p/{n}/gone" if n > 9 else "/") for n in range(12)]
    home = anchors(*pages, "/menu-gone", "/mended", "/old", "/closed", OUTSIDE) + "<img src=/lost.png>"
    web.serve(SITE, Serve(f"<title>Home</title>{home}", headers={"ETag": '"1"'}))
    web.serve(f"{SITE}old", moved("/p/0"))
    web.serve(f"{SITE}closed", status=403)
    return {"http_proxy": f"http://127.0.0.1:{web.port}"}


def restore(dump, database):
    database.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(database)) as db:
        db.executescript((HERE / dump).read_text("utf-8"))
