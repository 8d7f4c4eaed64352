"""Key bindings, from which the key bar, the help, the palette and docs/keys.md are all made."""

from collections.abc import Sequence

from textual.binding import Binding, BindingType
from textual.keys import format_key

Bindings = list[BindingType]

_NAMES = {"enter": "enter", "backspace": "backspace", "pageup": "pgup", "pagedown": "pgdn"}


def key(keys: str, action: str, meaning: str, label: str = "") -> Binding:
    """One with a `label` is shown in the key bar."""
    return Binding(keys, action, label, show=bool(label), tooltip=meaning, id=action)


def key_name(name: str) -> str:
    """As a person would type it: `?` for `question_mark`."""
    return _NAMES.get(name) or format_key(name)


def key_names(binding: Binding) -> list[str]:
    return [key_name(name) for name in binding.key.split(",")]


def cycled(choices: Sequence[str], current: str, steps: int = 1) -> str:
    """For a key that goes round some choices. One that is not among them leads to the first."""
    return choices[(choices.index(current) + steps) % len(choices) if current in choices else 0]


def declared(owner: type) -> list[Binding]:
    """A class's own bindings, without those that it inherits."""
    return list(vars(owner).get("BINDINGS", ()))
