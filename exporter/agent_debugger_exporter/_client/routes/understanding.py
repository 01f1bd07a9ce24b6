"""x"""


class UnderstandingRoutes:
    pass
