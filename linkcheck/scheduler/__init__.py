"""What to request next. Its state is in the store, and so survives a crash."""
