"""Item pipelines: the report's rows pass through them, and its files are written at their close."""
