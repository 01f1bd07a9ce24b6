"""Across runs: statistics, batches, patterns, rules, and the suspects within one run."""
