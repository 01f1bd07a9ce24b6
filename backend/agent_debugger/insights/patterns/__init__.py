"""Patterns: each trait is tested against each measure, within one agent's runs."""
