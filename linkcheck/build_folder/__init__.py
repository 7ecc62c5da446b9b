"""Checks a built site in its folder, with no server."""
