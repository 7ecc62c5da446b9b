"""The public ranking, for an operator who turns it on."""
