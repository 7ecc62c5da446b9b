"""Turns a scan's facts into its findings."""
