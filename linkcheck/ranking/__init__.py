"""Compares sites, on the same kind of sample and on confirmed evidence."""
