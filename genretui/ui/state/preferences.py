"""What the app remembers between runs. The commands share only the contact."""

import json
import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from genretui.actions.crawling.contact import remember_contact, remembered_contact
from genretui.core.errors import GenretuiError, OptionError
from genretui.core.files import atomic_write
from genretui.core.settings import CrawlSettings, Settings, checked_models
from genretui.library.store import user_folder


@dataclass
class Preferences:
    path: Path | None = field(default=None, compare=False)
    """None forgets them."""
    theme: str = "genretui-dark"
    order: str = "name"
    model: str = "auto"
    percentages: bool = False
    options: dict[str, str] = field(default_factory=dict)
    """As typed in the forms, by name: `models`, and those of `Settings` and `CrawlSettings`."""
    _shared_contact: str | None = field(default=None, compare=False)

    @classmethod
    def load(cls, path: Path | None) -> "Preferences":
        """Whatever is missing or damaged keeps its default."""
        preferences = cls(path)
        with suppress(OSError, ValueError, AttributeError):
            stored = json.loads(path.read_bytes()) if path else {}
            for name, default in preferences._stored().items():
                if isinstance(stored.get(name), type(default)):
                    setattr(preferences, name, stored[name])
        typed, preferences.options = preferences.options, {}
        if path and not os.environ.get("GENRETUI_CONTACT") and (shared := remembered_contact()):
            typed["contact"] = preferences._shared_contact = shared
        for name, value in typed.items():
            with suppress(OptionError):
                preferences.options = preferences.options_with({name: str(value)})
        return preferences

    def save(self) -> None:
        """A folder that cannot be written costs only the memory, so it is no error."""
        if self.path:
            if (contact := self.options.get("contact")) and contact != self._shared_contact:
                remember_contact(contact)
                self._shared_contact = contact
            with suppress(OSError, GenretuiError):
                self.path.parent.mkdir(parents=True, exist_ok=True)
                with atomic_write(self.path) as file:
                    file.write(json.dumps(self._stored(), indent=2).encode())

    def options_with(self, typed: Mapping[str, str]) -> dict[str, str]:
        """A blank restores a default. Raises OptionError if a value cannot be used."""
        merged = {name: x.strip() for name, x in (self.options | dict(typed)).items() if x.strip()}
        checked_models(merged.get("models", ""))
        Settings().parsed(merged)
        CrawlSettings().parsed(merged)
        return merged

    def _stored(self) -> dict[str, object]:
        stored = {name: x for name, x in asdict(self).items() if name != "path" and name[0] != "_"}
        stored["options"].pop("contact", None)
        return stored


def preferences_path() -> Path | None:
    """None for a user with no home folder."""
    with suppress(GenretuiError):
        return user_folder("config") / "app.json"
    return None
