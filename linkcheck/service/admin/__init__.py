"""The operator's pages."""

from linkcheck.service.admin import operations, ranking

__all__ = ["operations", "ranking"]
