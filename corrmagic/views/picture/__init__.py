"""The static picture, drawn by matplotlib without pyplot or global state."""
