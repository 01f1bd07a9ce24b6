"""Replaces sensitive values with keyed placeholders, before anything is stored. docs/redaction.md is the manual."""
