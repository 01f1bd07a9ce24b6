"""Internal. The things that an agent keeps track of, and their history."""
