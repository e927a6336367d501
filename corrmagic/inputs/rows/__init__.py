"""From columns to the Sample: the one way in which rows reach an analysis."""
