"""Why a URL gave no page."""

from genretui.core.pages import Outcome, Page

REFUSED = (401, 403, 451)
"""The statuses by which a host turns this crawler away."""


class FetchError(Exception):
    """Its text is the reason that the user sees."""

    def __init__(self, outcome: Outcome, reason: str, page: Page | None = None) -> None:
        super().__init__(reason)
        self.outcome = outcome
        self.reason = reason
        self.page = page
        """The response's status and headers, if one came."""

    @property
    def status(self) -> int | None:
        return self.page.status if self.page else None


class NoAnswerError(FetchError):
    """A source works, but could not answer this one question. It is still asked the others."""


class BrokenOffError(FetchError):
    """The server hung up, which is worth another attempt at once."""


class UnreachableError(FetchError):
    """No connection could be made."""


class NoRouteError(UnreachableError):
    """The name did not resolve or no route leads there, as when there is no network."""
