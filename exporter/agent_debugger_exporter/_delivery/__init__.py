"""Internal. Gets spans and logs to the server: pipeline, then spool, then sender."""
