"""Scrapy extensions: saving, stopping, progress and feeds."""
