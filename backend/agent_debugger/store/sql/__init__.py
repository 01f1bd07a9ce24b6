"""What the engines share, so that a question means the same in each.

The queries are in DuckDB's spelling, and clickhouse/spelling.py lists where the other's differs.
"""
