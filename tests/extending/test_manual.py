"""The examples of docs/extending.md, as the project that they make up."""

import re

from tests.extending.project import noted
from tests.support.scanner import ROOT
from tests.support.web import Serve, moved

PAGE = (ROOT / "docs/extending.md").read_text("utf-8")


def test_the_examples_work_together(web, make_web, scan):
    proxy = make_web()
    files = dict(re.findall(r"```python\n# (\S+)\n(.*?)```", PAGE, re.DOTALL))
    assert len(files) == PAGE.count("```python")
    files["checks/middlewares.py"] = (
        files["checks/middlewares.py"]
        .replace("partner.example.com", "partner.test")
        .replace("proxy.example.com:3128", f"127.0.0.1:{proxy.port}")
    )
    scan.write(files | {"checks/__init__.py": "", "scrapy.cfg": "[settings]\ndefault = checks.settings\n"})
    del scan.env["SCRAPY_SETTINGS_MODULE"]

    partner, unregistered = web.url("partner/"), web.url("unregistered/")
    proxy.serve(partner)
    links = ("/gone", "/old", "/checkout/1", "/a/print", partner, unregistered)
    web.page("/", *links, html='<p data-url="/scripted" data-price="/price">')
    web.serve("/old", moved("/new"))
    web.page("/new")
    web.serve("/price", Serve("9.99", type="text/plain"))
    arguments = [f"-a{name}={value}" for name, value in (scan.defaults | {"attribute": "data-url"}).items()]

    result = scan.run("scrapy", "crawl", "shop", *arguments, "-O", "feed.jsonl")

    assert (result.status, result.stderr, result.ending) == (0, "", (True, None))
    broken = {web.url("/gone"), web.url("/scripted"), unregistered}
    assert set(result.rows) == broken | {web.url("/old")}
    assert result.not_checked == {web.url("/checkout/1"): "excluded", web.url("/a/print"): "excluded"}
    assert web.methods("/checkout/1") == web.methods("/a/print") == web.visits_to("partner") == []
    assert {(visit.url, visit.headers["x-client"]) for visit in proxy.visits} == {(partner, "link checker")}
    assert f"No response: {unregistered} no_such_domain\n" in result.stdout
    assert "Pages read: 2\n" in result.stdout
    price, *rows = noted(scan, "feed")
    assert price == {"url": web.url("/price"), "price": "9.99"}
    assert {row["url"] for row in rows} == broken
