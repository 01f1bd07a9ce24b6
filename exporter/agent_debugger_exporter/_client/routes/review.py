"""Notes, bookmarks, comments and scores."""


class ReviewRoutes:
    pass
