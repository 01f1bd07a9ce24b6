"""Internal. Four agents check the claims of a draft, in two arms that differ in one prompt."""
