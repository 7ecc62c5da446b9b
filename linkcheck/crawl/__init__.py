"""Drives a scan: from the start address, through the frontier, to the last check."""
