"""Scrapy's feed formats, made safe for a scanned site's text."""

import json
from collections.abc import Mapping
from typing import Any

from scrapy.exporters import CsvItemExporter, XmlItemExporter

from linkcheck.formats.as_csv import as_text
from linkcheck.formats.as_junit import xml_safe


class SafeCsvExporter(CsvItemExporter):
    def serialize_field(self, field: Mapping[str, Any], name: str, value: Any) -> Any:
        return json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict) else as_text(value)


class SafeXmlExporter(XmlItemExporter):
    def serialize_field(self, field: Mapping[str, Any], name: str, value: Any) -> Any:
        value = super().serialize_field(field, name, value)
        return xml_safe(value) if isinstance(value, str) else value
