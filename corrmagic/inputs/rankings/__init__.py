"""Ranked lists, runs and their judgments."""
