"""What the app remembers between runs. The commands never read it."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from genretui.core.errors import GenretuiError
from genretui.core.files import atomic_write


@dataclass
class Preferences:
    theme: str = "genretui-dark"
    order: str = "name"
    model: str = "knn7"
    percentages: bool = False
    contact_asked: bool = False
    options: dict[str, str] = field(default_factory=dict)
    """As typed in the forms, by the names in `options.py`; defaults are left out."""


def preferences_path() -> Path:
    from platformdirs import user_config_path

    return user_config_path("genretui", appauthor=False) / "app.json"


def load_preferences(path: Path) -> Preferences:
    """Whatever is missing or damaged keeps its default."""
    preferences = Preferences()
    with suppress(OSError, ValueError, AttributeError):
        stored = json.loads(path.read_bytes())
        for name, default in asdict(preferences).items():
            if isinstance(stored.get(name), type(default)):
                setattr(preferences, name, stored[name])
    preferences.options = {name: str(value) for name, value in preferences.options.items()}
    return preferences


def save_preferences(preferences: Preferences, path: Path) -> None:
    """A folder that cannot be written costs only the memory, so it is no error."""
    with suppress(OSError, GenretuiError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with atomic_write(path) as file:
            file.write(json.dumps(asdict(preferences), indent=2).encode())
