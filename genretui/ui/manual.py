"""Every binding, under the title that the help and docs/keys.md give it."""

from textual.binding import Binding

from genretui.ui.dialogs.dialog import Confirmation, Dialog, Viewer
from genretui.ui.dialogs.explanation import ExplanationView
from genretui.ui.dialogs.export import Export
from genretui.ui.dialogs.form import Chooser, Form
from genretui.ui.dialogs.help import Help
from genretui.ui.dialogs.options import OptionsForm
from genretui.ui.dialogs.page import PageView
from genretui.ui.dialogs.review import Review
from genretui.ui.dialogs.runs import Runs
from genretui.ui.keys import declared
from genretui.ui.panes.welcome import WelcomePane
from genretui.ui.screen import GLOBAL_KEYS, PANES, FilterLine
from genretui.ui.widgets.lines import Listing

OWNERS: dict[str, tuple[type, ...]] = {
    "In any list": (Listing,),
    **{f"In {pane.NAME}": (pane,) for pane in PANES},
    "In an empty library": (WelcomePane,),
    "In the filter": (FilterLine,),
    "In dialogs": (Dialog, Confirmation, Viewer, Help),
    "In forms": (Form, Chooser, OptionsForm, Export),
    "In a review": (Review,),
    "In the table of runs": (Runs,),
    "In a page's text": (PageView,),
    "In an explanation": (ExplanationView,),
}


def sections(pane: str = "") -> dict[str, list[Binding]]:
    """With this pane's first."""
    found = GLOBAL_KEYS | {
        title: [binding for owner in owners for binding in declared(owner)]
        for title, owners in OWNERS.items()
    }
    return {title: found[title] for title in sorted(found, key=lambda x: x != f"In {pane}")}
