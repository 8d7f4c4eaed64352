"""Pieces of lines. Outside text goes through `span`, and widths are in terminal cells.

Styles such as `muted` are named in `app.tcss`.
"""

from collections.abc import Iterable, Sequence
from urllib.parse import unquote

from rich.cells import cell_len
from rich.text import Text

from genretui.core.names import printable
from genretui.core.pages import Outcome

_SPARKS = "▁▂▃▄▅▆▇█"
# Each sign reads without its colour.
OUTCOME_SIGNS = {
    Outcome.KEPT: ("✓", "good"),
    Outcome.PENDING: ("…", "muted"),
    Outcome.RETRY: ("↻", "warning"),
    Outcome.FAILED: ("✗", "bad"),
    Outcome.BARRED: ("⊘", "warning"),
    Outcome.REJECTED: ("–", "muted"),
    Outcome.DROPPED: ("×", "muted"),
}


def span(text: str, style: str = "") -> Text:
    return Text.assemble((printable(text), style))


def cell(text: str, width: int, style: str = "") -> Text:
    """Exactly `width` cells, cut with an ellipsis or padded."""
    return fitted(span(text, style), width)


def fitted(text: Text, width: int) -> Text:
    if width < 1:
        return Text()
    text.truncate(width, overflow="ellipsis", pad=True)
    return text


def line(*parts: Text | str | tuple[str, str]) -> Text:
    """Bare strings must be our own words or figures."""
    return Text.assemble(*parts)


def styled(text: Text, style: str) -> Text:
    text.stylize(style)
    return text


def spread(left: Text, right: Text, width: int) -> Text:
    """One at each end of the line. The left gives way."""
    return line(fitted(left, width - right.cell_len - 1), " ", right)


def widest(texts: Iterable[str], least: int, most: int) -> int:
    return max(least, min(most, max(map(cell_len, texts), default=0)))


def bar(share: float, width: int, style: str) -> Text:
    """Thick on a thin track, so that it reads without colour."""
    halves = round(2 * width * min(max(share, 0), 1))
    filled = "━" * (halves // 2) + "╸" * (halves % 2)
    return line((filled, style), ("─" * (width - len(filled)), "faint"))


def sparkline(values: Sequence[float]) -> str:
    scale = (len(_SPARKS) - 1) / (max(values, default=0) or 1)
    return "".join(_SPARKS[round(value * scale)] for value in values)


def hint(sentence: str) -> Text:
    """Our own words, with `keys` between backquotes."""
    return line(
        *((part, "key" if n % 2 else "muted") for n, part in enumerate(sentence.split("`")))
    )


def clock(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return (
        f"{minutes // 60}:{minutes % 60:02}:{rest:02}" if minutes > 59 else f"{minutes}:{rest:02}"
    )


def short_url(url: str) -> str:
    return unquote(url.partition("://")[2] or url).removeprefix("www.")
