"""What a front end needs to know of the figures, without the cost of importing matplotlib."""

from importlib.util import find_spec
from pathlib import Path

from genretui.core.errors import GenretuiError


def has_matplotlib() -> bool:
    return find_spec("matplotlib") is not None


def require_matplotlib() -> None:
    if not has_matplotlib():
        raise GenretuiError(
            "Figures need matplotlib. Install genretui's `figures` extra, or run "
            "`pip install matplotlib` (with pipx, `pipx inject genretui matplotlib`)."
        )


def is_our_picture(path: Path) -> bool:
    with path.open("rb") as file:
        return b"<dc:title>genretui</dc:title>" in file.read(2000)
