"""The models of y on x, one in each file."""
