"""Every expected failure. Each message names the cause and the remedy, and is shown to the user as it is."""


class Refusal(Exception):
    """A request that was not carried out. Sending it again is pointless unless it is `Unavailable`."""


class Invalid(Refusal):
    pass


class BadCursor(Invalid):
    def __init__(self) -> None:
        super().__init__("The cursor is not valid. Pass the next_cursor of the previous page, unchanged.")


class Unauthenticated(Refusal):
    pass


class Forbidden(Refusal):
    pass


class NotFound(Refusal):
    pass


class Conflict(Refusal):
    pass


class TooLarge(Refusal):
    pass


class UnsupportedMedia(Refusal):
    pass


class Unavailable(Refusal):
    """The only retryable refusal: the server is busy or its storage is failing."""


class CannotStart(Exception):
    """The command cannot go on. Printed as one line, with no traceback."""


class DirectoryInUse(CannotStart):
    pass
