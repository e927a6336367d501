"""What a scatter plot shows that its numbers do not."""
