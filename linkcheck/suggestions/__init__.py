"""Suggests replacements for broken and redirected links."""
