"""Adds a user's parts to the scans of a test."""

import json
from textwrap import dedent

_PREAMBLE = """
import json
from pathlib import Path

from scrapy import Request, Spider, signals
from scrapy.exceptions import CloseSpider, DropItem, IgnoreRequest
from scrapy.http import HtmlResponse, Response

from linkcheck.spiders.site import SiteSpider


def note(topic, value):
    with open(f"{topic}.jsonl", "a") as file:
        print(json.dumps(value), file=file)

"""
_SETTINGS = {
    "Downloader": "DOWNLOADER_MIDDLEWARES = {'parts.Downloader': 543}",
    "Last": "DOWNLOADER_MIDDLEWARES['parts.Last'] = 2_000_000",
    "Filter": "SPIDER_MIDDLEWARES = {'parts.Filter': 543}",
    "Pipeline": "ITEM_PIPELINES = {'parts.Pipeline': 300}",
    "Extension": "EXTENSIONS = {'parts.Extension': 0}",
    "Subclass": "SPIDER_MODULES = ['parts']",
}


def add_parts(scan, code, settings=""):
    """Classes named as in _SETTINGS are switched on. They can `note(topic, value)` what they see."""
    scan.write({"parts.py": _PREAMBLE + dedent(code)})
    lines = [line for name, line in _SETTINGS.items() if f"class {name}" in code]
    scan.add_settings("\n".join([*lines, settings]))


def noted(scan, topic):
    """Also reads the feed `TOPIC.jsonl`."""
    path = scan.folder / f"{topic}.jsonl"
    return [json.loads(line) for line in path.read_text().splitlines()] if path.exists() else []


def as_words(**settings):
    return [word for name, value in settings.items() for word in ("-s", f"{name}={value}")]
