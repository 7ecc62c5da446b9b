"""Tells a site's content from its machinery: copies, tool views, session ids and endless spaces."""
