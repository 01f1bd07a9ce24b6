"""Internal. A timeline as its agent and its user went through it."""
