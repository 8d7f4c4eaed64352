"""How an option is declared. A command's flag and a form's field are both made from this.

    @dataclass(frozen=True)
    class TextOptions(Options):
        min_df: Annotated[int, Option("Minimum df", "Keep terms that N artists have.", least=1)] = 1

The field gives the name, the type and the default. `Option` gives the rest.
"""

import math
from collections.abc import Callable, Collection, Mapping
from dataclasses import MISSING, dataclass, fields, replace
from typing import Any, Self, get_args

from genretui.core.errors import GenretuiError, OptionError
from genretui.core.names import did_you_mean

_SWITCH_WORDS = {"yes": True, "no": False}


def checked_choice(typed: str, choices: Collection[str], kind: str) -> str:
    choice = typed.strip().lower()
    if choice not in choices:
        hint = did_you_mean(typed, choices) or f" Choose from {', '.join(choices)}."
        raise OptionError(f"There is no {kind} “{typed}”.{hint}")
    return choice


@dataclass(frozen=True)
class Option:
    label: str
    help: str
    unset: str = ""
    """What happens when it is left out, in words, where the default does not say."""
    choices: tuple[str, ...] = ()
    least: float = 0
    most: float = math.inf
    """The bounds of a number."""
    check: Callable[[Any], Any] | None = None
    """Any further test. It returns the value to use, or raises a `GenretuiError`."""
    metavar: str | None = None
    envvar: str | None = None
    aliases: tuple[str, ...] = ()
    in_form: bool = True
    """False for one that only a command offers."""
    # `Options.options` fills these in from the field.
    name: str = ""
    kind: type = str
    """`str`, `int`, `float` or `bool`."""
    default: Any = None

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")

    @property
    def placeholder(self) -> str:
        """What an empty field stands for."""
        if self.unset:
            return self.unset
        if self.kind is bool:
            return "yes" if self.default else "no"
        return "none" if self.default is None else str(self.default)

    def parse(self, typed: str) -> Any:
        """The value of what was typed. A switch is `yes` or `no`."""
        typed = typed.strip()
        if self.kind is bool:
            return _SWITCH_WORDS[checked_choice(typed, _SWITCH_WORDS, "answer")]
        try:
            value = self.kind(typed)
        except ValueError:
            raise self._not_in_bounds(typed) from None
        return self.checked(value)

    def checked(self, value: Any) -> Any:
        if value is None:
            return None
        if self.choices:
            value = checked_choice(str(value), self.choices, self.label.lower())
        if self.kind in (int, float):
            value = self._number(value)
        try:
            return self.check(value) if self.check else value
        except GenretuiError as error:
            raise OptionError(f"{self.label}: {error}") from error

    def _number(self, value: Any) -> Any:
        try:
            number = self.kind(value)
        except (TypeError, ValueError, OverflowError):
            raise self._not_in_bounds(value) from None
        if number != value or number == math.inf or not self.least <= number <= self.most:
            raise self._not_in_bounds(value)
        return number

    def _not_in_bounds(self, value: object) -> OptionError:
        number = "a whole number" if self.kind is int else "a number"
        span = f"of at least {self.least:g}"
        if self.most < math.inf:
            span = f"from {self.least:g} to {self.most:g}"
        return OptionError(f"{self.label}: “{value}” is not {number} {span}.")


@dataclass(frozen=True)
class Options:
    """A record of options, which may hold other such records. It checks its values when made."""

    def __post_init__(self) -> None:
        for option in _own_options(type(self)):
            object.__setattr__(self, option.name, option.checked(getattr(self, option.name)))

    @classmethod
    def options(cls, *, nested: bool = True) -> tuple[Option, ...]:
        """The record's own, then with `nested` those of the records that it holds."""
        inner = _inner_records(cls).values() if nested else ()
        return _own_options(cls) + tuple(option for record in inner for option in record.options())

    def values(self) -> dict[str, Any]:
        """By option name, with those of the inner records."""
        found = {option.name: getattr(self, option.name) for option in _own_options(type(self))}
        for name in _inner_records(type(self)):
            found |= getattr(self, name).values()
        return found

    def changed(self) -> dict[str, Any]:
        """The values that are not at their defaults."""
        defaults = type(self)().values()
        return {name: value for name, value in self.values().items() if value != defaults[name]}

    def updated(self, values: Mapping[str, Any]) -> Self:
        """A copy with these values, by option name. Names of other options are passed over."""
        own = {o.name: values[o.name] for o in _own_options(type(self)) if o.name in values}
        inner = {name: getattr(self, name).updated(values) for name in _inner_records(type(self))}
        return replace(self, **own, **inner)

    def parsed(self, typed: Mapping[str, str]) -> Self:
        """As `updated`, from what was typed. A blank changes nothing."""
        given = (option for option in self.options() if typed.get(option.name, "").strip())
        return self.updated({option.name: option.parse(typed[option.name]) for option in given})


def _own_options(record: type[Options]) -> tuple[Option, ...]:
    options = []
    for field in fields(record):
        match get_args(field.type):
            case (annotation, Option() as option):
                kind = next(iter(get_args(annotation)), annotation)  # Of `int | None`, `int`.
                default = None if field.default is MISSING else field.default
                options.append(replace(option, name=field.name, kind=kind, default=default))
    return tuple(options)


def _inner_records(record: type[Options]) -> dict[str, type[Options]]:
    return {f.name: type(f.default) for f in fields(record) if isinstance(f.default, Options)}
