"""Kills the server at random moments, fills its disk and spoils its derived files, and checks what is left."""
