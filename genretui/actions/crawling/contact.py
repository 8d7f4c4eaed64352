"""The address at which sites can reach whoever runs a crawl. Commands and the app share it."""

import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from genretui.core.errors import GenretuiError, OptionError
from genretui.core.files import atomic_write
from genretui.core.settings import CrawlSettings, checked_contact
from genretui.library.store import user_folder

WHY = (
    "Wikipedia and MusicBrainz admit a crawler only if it says who runs it. "
    "Your e-mail address or site is sent with each request, and is remembered for next time."
)


class NoContactError(OptionError):
    def __init__(self, host: str) -> None:
        super().__init__(
            f"{host} admits a crawler only if it says who runs it. Give your e-mail address or "
            "site with --contact, which is remembered, or set GENRETUI_CONTACT."
        )


def contact_path() -> Path:
    return user_folder("config") / "contact.txt"


def with_contact(settings: CrawlSettings) -> CrawlSettings:
    """Where the settings have none: the one in the environment, or else the remembered one."""
    contact = settings.contact or os.environ.get("GENRETUI_CONTACT") or remembered_contact()
    return replace(settings, contact=contact)


def remembered_contact() -> str | None:
    with suppress(OSError, GenretuiError):
        return checked_contact(contact_path().read_text("utf-8-sig", "replace"))
    return None


def remember_contact(contact: str) -> bool:
    """Whether it is new, and was saved. A folder that cannot be written stops no crawl."""
    contact = checked_contact(contact)
    if contact != remembered_contact():
        with suppress(OSError, GenretuiError):
            contact_path().parent.mkdir(parents=True, exist_ok=True)
            with atomic_write(contact_path()) as file:
                file.write(f"{contact}\n".encode(errors="replace"))
            return True
    return False
