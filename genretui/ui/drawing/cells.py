"""Pieces of lines. Outside text goes through `plain`, and is measured in cells."""

from collections.abc import Iterable, Sequence

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text

from genretui.core.names import printable
from genretui.ui.drawing.palette import Palette

_SPARKS = "▁▂▃▄▅▆▇█"


def span(text: str, style: Style | None = None) -> Text:
    return Text(printable(text), style or "")


def cell(text: str, width: int, style: Style | None = None) -> Text:
    """Exactly `width` cells, cut with an ellipsis or padded."""
    return fitted(span(text, style), width)


def fitted(text: Text, width: int) -> Text:
    if width < 1:
        return Text()
    text.truncate(width, overflow="ellipsis", pad=True)
    return text


def line(*parts: Text | str | tuple[str, Style]) -> Text:
    """Bare strings must be our own words or figures."""
    return Text.assemble(*parts)


def spread(left: Text, right: Text, width: int) -> Text:
    """One at each end of the line. The left gives way."""
    return line(fitted(left, width - right.cell_len - 1), " ", right)


def widest(texts: Iterable[str], least: int, most: int) -> int:
    return max(least, min(most, max(map(cell_len, texts), default=0)))


def bar(share: float, width: int, style: Style, palette: Palette) -> Text:
    """Thick on a thin track, so that it reads without colour."""
    halves = round(2 * width * min(max(share, 0), 1))
    filled = "━" * (halves // 2) + "╸" * (halves % 2)
    return line((filled, style), ("─" * (width - len(filled)), palette.faint))


def sparkline(values: Sequence[float], low: float, high: float) -> str:
    scale = (len(_SPARKS) - 1) / ((high - low) or 1)
    return "".join(_SPARKS[round((value - low) * scale)] for value in values)


def hint(sentence: str, palette: Palette) -> Text:
    """Our own words, with `keys` between backquotes."""
    parts = enumerate(sentence.split("`"))
    return line(*((part, palette.key if odd % 2 else palette.muted) for odd, part in parts))


def clock(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return (
        f"{minutes // 60}:{minutes % 60:02}:{rest:02}" if minutes > 59 else f"{minutes}:{rest:02}"
    )


def short_url(url: str) -> str:
    from urllib.parse import unquote

    return unquote(url.partition("://")[2] or url).removeprefix("www.")
