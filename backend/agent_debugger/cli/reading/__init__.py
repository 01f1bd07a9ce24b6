"""The commands that read runs: lists, one run, replays, diffs and search."""
