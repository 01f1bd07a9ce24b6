"""Narration."""


class NarrationRoutes:
    pass
