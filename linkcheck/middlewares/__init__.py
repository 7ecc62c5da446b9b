"""Downloader middlewares, one policy a module. settings.py gives their order."""
