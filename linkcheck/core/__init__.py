"""Decisions, with no Scrapy, I/O or clock."""
