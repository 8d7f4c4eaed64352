"""Every failure that we expect, worded for the user."""


class GenretuiError(Exception):
    """Shown as a message, never as a traceback. Commands exit with 1."""

    def __str__(self) -> str:
        from genretui.core.urls import masked

        return masked(super().__str__())


class OptionError(GenretuiError):
    """An option has a value that cannot be used. Commands exit with 2."""


class InputError(GenretuiError):
    """A file or a typed value cannot be read."""


class UnreadablePageError(InputError):
    """One page would take too much memory to read. Work on many pages skips it, and names it.

    The message is the reason alone, such as "it has more than 320,000 tags".
    """


class AudioError(GenretuiError):
    """An audio file cannot be read or tagged. The message is a reason, without the path."""


class LibraryError(GenretuiError):
    """The library cannot be opened, read or written."""


class NotFoundError(GenretuiError):
    """No artist, genre or page has that name."""


class NotEnoughDataError(GenretuiError):
    """There are too few labelled artists, genres or words to learn from."""


class DivergedError(GenretuiError):
    """Training ran away instead of settling."""
