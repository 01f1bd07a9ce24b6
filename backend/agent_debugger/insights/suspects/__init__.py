"""Internal. Heuristics that point at the steps where a run may have gone wrong, a file for each kind."""
