"""From a queued job to its result."""
