"""Applies a fork's edits to the call that it starts from."""
