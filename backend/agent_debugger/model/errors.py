"""Every expected failure. Each message names the cause and the remedy, and is shown to the user as it is."""


class Refusal(Exception):
    """A request that was not carried out. Sending it again is pointless unless it is `Unavailable` or `TooMany`."""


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


class TooSlow(Refusal):
    """The request stopped arriving."""


class UnsupportedMedia(Refusal):
    pass


class Unavailable(Refusal):
    """The server is busy or its storage is failing."""


class Superseded(Unavailable):
    def __init__(self) -> None:
        super().__init__("This backend lost touch with the store, so its indexing starts over. Retry in a moment.")


class TooMany(Refusal):
    """A limit on how often or how many at once."""

    def __init__(self, message: str, retry_after_seconds: int) -> None:
        super().__init__(message)
        self.retry_after_seconds = retry_after_seconds


class NoBackups(Conflict):
    def __init__(self) -> None:
        super().__init__("A store in ClickHouse is backed up and restored with its own BACKUP; see docs/scaling.md.")


class CannotStart(Exception):
    """The command cannot go on. Printed as one line, with no traceback."""


class DirectoryInUse(CannotStart):
    pass
