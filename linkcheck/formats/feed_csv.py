"""Scrapy's CSV feed, safe to open in a spreadsheet."""

import json
from collections.abc import Mapping
from typing import Any

from scrapy.exporters import CsvItemExporter

from linkcheck.formats.as_csv import as_text


class SafeCsvExporter(CsvItemExporter):
    def serialize_field(self, field: Mapping[str, Any], name: str, value: Any) -> Any:
        return json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict) else as_text(value)
