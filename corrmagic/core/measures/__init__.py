"""The measures of how good a run is, one in each file."""
