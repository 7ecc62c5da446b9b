"""Obeys robots.txt."""
