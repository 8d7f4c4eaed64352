"""What an empty library shows: the ways to begin."""

from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.widgets import OptionList, Static

from genretui.actions import edits
from genretui.ui.keys import Bindings, key
from genretui.ui.panes.pane import Pane
from genretui.ui.panes.tags import TagsPane
from genretui.ui.widgets.table import Choices
from genretui.ui.widgets.text import line

_WAYS = (
    ("d", "Watch the demo", "85 artists on a small built-in site. Offline, in ten seconds."),
    ("m", "Tag my music", "Find genres for a folder of audio files, and preview them."),
    ("s", "Crawl the 80 starter artists", "From the real web, politely. Takes some minutes."),
    ("i", "Import a file or folder", "A list, spreadsheet or playlist export, or saved pages."),
    ("a", "Add an artist", "A name is enough. The crawl finds the pages."),
)
"""Each is a key, a title and a detail."""
_LOGO = (
    "┏━┓┏━┓┏━┓┏━╸┏━┓╺╋╸╻ ╻╻",
    "┗━┫┣━┛┃ ┃┃  ┣━┛ ┃ ┃ ┃┃",
    "╺━┛┗━╸╹ ╹╹  ┗━╸ ┗╸┗━┛╹",
)


class WelcomePane(Pane):
    NAME = "Welcome"
    BINDINGS: ClassVar[Bindings] = [
        key("d", "app.open_demo", "Watch the demo", "Demo"),
        key("m", "tag_music", "Tag my music: choose a folder of audio files", "Music"),
        key("s", "starters", "Add the 80 starter artists, and crawl the web for them", "Starters"),
    ]

    def compose(self) -> ComposeResult:
        yield Static()
        yield Choices()

    def reload(self) -> None:
        logo = [line((row[:15], "primary"), (row[15:], "accent")) for row in _LOGO]
        motto = line(("Find out from the web what genre an artist is.", "muted"))
        question = Text("\nYour library is empty. Where to begin?\n")
        self.query_one(Static).update(Text("\n").join([*logo, motto, question]))
        ways = [
            line((f"{a}  ", "key"), title, (f"\n   {more}", "muted")) for a, title, more in _WAYS
        ]
        self.query_one(Choices).set_options(ways).highlighted = 0

    def as_text(self) -> str:
        return ""

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.app.call_later(self.app.simulate_key, _WAYS[event.option_index][0])

    def action_tag_music(self) -> None:
        self.app.main.query_one(TagsPane).action_choose()

    def action_starters(self) -> None:
        from genretui.demo.artists import starter_artists

        starters = starter_artists()
        self.app.editor.apply(
            lambda library: edits.add_all(library, starters), then=self.app.crawler.start
        )
