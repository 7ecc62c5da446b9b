"""How fast each host is asked: connections, pace, rate limits and overload."""
