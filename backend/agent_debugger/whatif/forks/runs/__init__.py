"""Writes a sample as an ordinary run."""
