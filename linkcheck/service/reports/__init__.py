"""Stored reports, as pages and exports need them."""
