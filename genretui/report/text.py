"""Outside text and figures, as they are shown in a terminal."""

from rich.text import Text

from genretui.core.names import printable


def plain(text: str, style: str = "") -> Text:
    """Text that stays text: no markup and no escape sequences."""
    return Text(printable(text), style=style)
