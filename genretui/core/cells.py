"""Text in a CSV cell: how we write it, and how `import` reads it back."""

import re
from collections.abc import Iterable

_FORMULA = re.compile(r"'*(\s*[=+\-@＝＋－＠]|[\t\r\n])")


def guarded(text: str) -> str:
    """With an apostrophe in front, if a spreadsheet would run it as a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def joined(names: Iterable[str]) -> str:
    """Several genres in one cell."""
    return "; ".join(re.sub(r"[;|\\]", r"\\\g<0>", name) for name in names)


def split(cell: str, separators: str = ";|") -> list[str]:
    """The names in a cell. A backslash makes a separator part of a name."""
    parts = re.findall(rf"(?:\\.|[^{separators}])+", cell)
    names = (re.sub(rf"\\([{separators}\\])", r"\1", part).strip() for part in parts)
    return [name for name in names if name]
