"""What an empty library shows: four ways to begin."""

from typing import ClassVar

from rich.text import Text

from genretui.ui import dialogs
from genretui.ui.drawing.cells import line
from genretui.ui.keys import Bindings, key
from genretui.ui.panes.pane import Pane
from genretui.ui.state.hub import Topic

_WAYS = (
    ("d", "Watch the demo", "80 artists on a small built-in site. Offline, in ten seconds."),
    ("s", "Crawl the 80 starter artists", "From the real web, politely. Takes some minutes."),
    ("i", "Import a file or folder", "A list, spreadsheet or playlist export, or saved pages."),
    ("a", "Add an artist", "A name is enough. The crawl finds the pages."),
)
_LOGO = (
    "┏━┓┏━┓┏━┓┏━╸┏━┓╺╋╸╻ ╻╻",
    "┗━┫┣━┛┃ ┃┃  ┣━┛ ┃ ┃ ┃┃",
    "╺━┛┗━╸╹ ╹╹  ┗━╸ ┗╸┗━┛╹",
)


class WelcomePane(Pane):
    NAME = "Welcome"
    FOLLOWS = Topic.ARTISTS
    BINDINGS: ClassVar[Bindings] = [
        key("enter", "open", "Begin this way", "Choose"),
        key("d", "app.open_demo", "Watch the demo", "Demo"),
        key("s", "starters", "Add the 80 starter artists, and crawl the web for them", "Starters"),
    ]

    def head(self, width: int) -> list[Text]:
        palette = self.palette
        logo = [
            line((f" {row[:15]}", palette.primary), (row[15:], palette.accent)) for row in _LOGO
        ]
        motto = line((" Find out from the web what genre an artist is.", palette.muted))
        return [*logo, motto, Text(), line(" Your library is empty. Where to begin?"), Text()]

    def count(self) -> int:
        return len(_WAYS)

    def row(self, index: int, width: int) -> list[Text]:
        letter, title, detail = _WAYS[index]
        palette = self.palette
        return [line((f" {letter}  ", palette.key), title), line((f"    {detail}", palette.muted))]

    def action_open(self) -> None:
        self.app.simulate_key(_WAYS[self.cursor][0])

    def action_starters(self) -> None:
        dialogs.editing.add_starters(self.app, self.session)
