"""Files, opened as tables."""
