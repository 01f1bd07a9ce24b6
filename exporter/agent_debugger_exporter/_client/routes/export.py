"""Exports."""


class ExportRoutes:
    pass
