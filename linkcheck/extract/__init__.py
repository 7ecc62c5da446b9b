"""Finds the links in a document."""
