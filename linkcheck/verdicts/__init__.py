"""Decides from the stored results whether a link is broken, and why."""
