"""Internal. Rebuilds what an agent knew at any moment."""
