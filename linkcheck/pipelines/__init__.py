"""Item pipelines: the report's rows pass through them, and the first writes its files."""
