"""Notes, bookmarks, comment threads and scores."""
