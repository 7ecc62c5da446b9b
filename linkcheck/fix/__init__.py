"""Applies a scan's suggestions to the files that the site is made from."""
