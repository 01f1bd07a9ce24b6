"""The commands that look across runs: statistics, patterns and rules."""
