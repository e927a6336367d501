"""A Spec and its data → every number that anyone shows, each computed on first use."""
