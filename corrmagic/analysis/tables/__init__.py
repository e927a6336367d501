"""The other questions that are asked of a table."""
