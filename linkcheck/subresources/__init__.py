"""What browsers refuse to load though it answers: mixed content, the wrong type, and barred hotlinks."""
