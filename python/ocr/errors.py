"""What a read can raise or warn of."""


class Error(Exception):
    """Any failure of the library. `code` is its kind, as the JSON format spells it."""

    code = ""
    page: int | None = None
    """The number of the page that failed, if it was one page."""


class FileError(Error, OSError):
    """A file, a model or a download could not be read or written."""

    code = "io"


class UnsupportedError(Error):
    """The input is no format that is read, or needs a package that is not installed."""

    code = "unsupported"


class CorruptError(Error):
    """The input is damaged."""

    code = "corrupt"


class LimitError(Error):
    """The input is past a limit, such as the engine's `max_pixels`."""

    code = "limit"


class OutOfMemoryError(Error, MemoryError):
    """There was not enough memory."""

    code = "memory"


class ArgumentError(Error, ValueError):
    """An argument makes no sense."""

    code = "argument"


class CancelledError(Error):
    """The `cancel` function ended the read."""

    code = "cancelled"


class UnreadTextWarning(UserWarning):
    """A page has text in a script that no present model reads. See `Page.unread`."""


class OutputWarning(UserWarning):
    """A document was written, but there is something to know about it."""
