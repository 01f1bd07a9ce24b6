"""The `html` and `site` exports: the dashboard, with the answers that a server would have given it."""
