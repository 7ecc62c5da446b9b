"""Writes a report for people and programs."""
