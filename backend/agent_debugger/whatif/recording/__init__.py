"""A run as a script that can be played again: its model calls, and what each tool call gave."""
