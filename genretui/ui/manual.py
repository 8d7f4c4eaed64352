"""Every binding, under the title that the help and docs/keys.md give it."""

from textual.binding import Binding

from genretui.ui.dialogs.dialog import Dialog
from genretui.ui.dialogs.explanation import ExplanationView
from genretui.ui.dialogs.export import Export
from genretui.ui.dialogs.fields import Chooser
from genretui.ui.dialogs.form import Form
from genretui.ui.dialogs.help import Help
from genretui.ui.dialogs.menu import Confirmation, Menu
from genretui.ui.dialogs.options import OptionsForm
from genretui.ui.dialogs.page import PageView
from genretui.ui.dialogs.viewer import Viewer
from genretui.ui.drawing.listing import Listing
from genretui.ui.keys import declared
from genretui.ui.screen import ALL_PANES, FilterLine, MainScreen

OWNERS: dict[str, tuple[type, ...]] = {
    "Everywhere": (MainScreen,),
    "Moving": (Listing,),
    **{pane.NAME: (pane,) for pane in ALL_PANES},
    "The filter": (FilterLine,),
    "Dialogs": (Dialog, Menu, Confirmation, Viewer, Help),
    "Forms": (Form, Chooser, OptionsForm, Export),
    "Reading a page": (PageView,),
    "An explanation": (ExplanationView,),
}


def sections(first: str = "Everywhere") -> dict[str, list[Binding]]:
    titles = sorted(OWNERS, key=lambda title: title != first)
    return {
        title: [each for owner in OWNERS[title] for each in declared(owner)] for title in titles
    }
