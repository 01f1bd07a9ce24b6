"""Questions about many runs, as DuckDB queries."""
