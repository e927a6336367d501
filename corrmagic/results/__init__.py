"""Frozen results. Fields that start with an underscore are for the views, not for users."""
