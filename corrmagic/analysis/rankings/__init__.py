"""Ranked lists and runs."""
