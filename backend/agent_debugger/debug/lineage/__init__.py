"""Internal. Follows a value back to where it first appeared."""
