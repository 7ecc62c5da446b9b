"""Crawls a website and reports its dead links and images."""

__version__ = "0.1.0"
