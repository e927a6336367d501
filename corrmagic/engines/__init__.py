"""Summaries computed inside DuckDB, Polars or Spark. An engine is imported only by whoever made the table."""
