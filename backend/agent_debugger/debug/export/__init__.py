"""Runs as files: to import again, to open in a spreadsheet, or to replay with no server."""
