"""What a link should become."""
