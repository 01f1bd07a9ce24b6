"""Everything that removes runs: erasure on request, retention, and the purge that takes their bytes off the disk."""
