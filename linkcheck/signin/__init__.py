"""Scanning behind a login: which addresses get credentials, and keeping secrets out of the outputs."""
