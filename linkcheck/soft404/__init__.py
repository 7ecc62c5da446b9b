"""Detects soft 404s: error pages and catch-all redirects that come with a success status."""
