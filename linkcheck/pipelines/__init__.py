"""Item pipelines: facts go into the store, and the report comes out."""
