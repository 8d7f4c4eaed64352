"""Writes docs/keys.md from the app's bindings. Run it with `make reference`."""

from pathlib import Path

from genretui.ui import manual
from genretui.ui.keys import key_names

PAGE = Path(__file__).parents[2] / "docs" / "keys.md"
INTRODUCTION = """\
# The app's keys

[The app](app.md) explains what these are for, and `?` shows them on screen. Where a pane has a key
of its own, that comes before the one that works everywhere.
"""


def text():
    sections = [INTRODUCTION]
    for title, bindings in manual.sections().items():
        rows = (
            f"| {' '.join(f'`{name}`' for name in key_names(binding))} | {binding.tooltip} |\n"
            for binding in bindings
        )
        sections.append(f"## {title}\n\n| Keys | Action |\n| --- | --- |\n{''.join(rows)}")
    return "\n".join(sections)


if __name__ == "__main__":
    PAGE.write_text(text(), "utf-8")
