"""Crawls a website and reports its dead links and images."""

__version__ = "0.1.0"
USER_AGENT = f"Mozilla/5.0 (compatible; linkcheck/{__version__})"
