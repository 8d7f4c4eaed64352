"""Starting a crawl, with the one question that comes before the first beyond this machine."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from textual.app import App

from genretui.ui.dialogs.fields import Field
from genretui.ui.dialogs.form import Form
from genretui.ui.state.session import Session

_WHY = (
    "Site owners like to know who is crawling, and Wikipedia asks. An email address or URL "
    "given here is sent with every request. You are asked only once; O changes it."
)


def start_crawl(
    app: App[Any],
    session: Session,
    artists: Sequence[str] = (),
    *,
    retry: bool = False,
    refresh: bool = False,
    given_only: bool = False,
) -> None:
    """For these artists, or for all."""
    changes: dict[str, Any] = {"retry": retry, "refresh": refresh}
    if given_only:
        changes["pages"] = 0
    session.crawl(artists, partial(_ask_contact, app, session), changes)


async def _ask_contact(app: App[Any], session: Session) -> None:
    field = Field("contact", "Contact", blank="none", hint="Enter or esc skips it.")
    await app.push_screen_wait(
        Form("Before crawling", [field], session.set_options, introduction=_WHY)
    )
    session.preferences.contact_asked = True
    session.remember()
