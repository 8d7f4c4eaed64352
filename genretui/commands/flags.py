"""A command's flags, made from the options that `core.settings` declares."""

from collections.abc import Callable, Iterable, Sequence
from functools import reduce, wraps
from typing import Any

import click

from genretui.core.errors import OptionError
from genretui.core.names import printable
from genretui.core.options import Option, Options

Command = Callable[..., None]
Decorator = Callable[[Command], Command]


def given_flags(*names: str) -> list[str]:
    """The flags of those of the running command's options that the user typed."""
    context = click.get_current_context()
    return [
        parameter.opts[0]
        for parameter in context.command.params
        if parameter.name in names
        and context.get_parameter_source(parameter.name) is click.core.ParameterSource.COMMANDLINE
    ]


def stacked(decorators: Sequence[Decorator]) -> Decorator:
    """As if they were written above the command, in this order."""
    return lambda command: reduce(lambda inner, outer: outer(inner), reversed(decorators), command)


def flag(option: Option) -> Decorator:
    """Its value is `None` unless it is given."""

    def checked(_context: click.Context, _parameter: click.Parameter, value: object) -> object:
        try:
            return option.checked(value)
        except OptionError as error:
            raise click.BadParameter(printable(str(error))) from error

    names = (option.flag, *option.aliases, option.name)
    if option.kind is bool:
        return click.option(*names, is_flag=True, default=None, help=option.help)
    shows_default = option.default and not option.unset
    return click.option(
        *names,
        type=click.Choice(option.choices) if option.choices else option.kind,
        metavar=option.metavar or ("N" if option.kind is int else None),
        callback=checked,
        envvar=option.envvar,
        show_envvar=bool(option.envvar),
        help=f"{option.help}  [default: {option.default}]" if shows_default else option.help,
    )


def list_flags(record: type[Options]) -> Decorator:
    """Adds a flag for each option that takes a list of values, in which one may be `default`."""

    def list_flag(option: Option) -> Decorator:
        def parsed(_context: click.Context, _parameter: click.Parameter, typed: str | None) -> Any:
            items = [item.strip() for item in typed.split(",")] if typed else ()
            return [option.default if item == "default" else option.parse(item) for item in items]

        values = "|".join(option.choices) or option.metavar or "N"
        return click.option(
            *(option.flag, *option.aliases, option.name),
            metavar="[no,yes]" if option.kind is bool else f"{values},…",
            callback=parsed,
            help=option.help,
            **({"is_flag": False, "flag_value": "yes"} if option.kind is bool else {}),  # type: ignore[arg-type]
        )

    return stacked([list_flag(option) for option in record.options()])


def record_flags(
    record: type[Options], argument: str = "settings", only: Iterable[Option] | None = None
) -> Decorator:
    """Adds a flag for each option, and passes them to the command as one record."""
    options = tuple(record.options() if only is None else only)

    def decorate(command: Command) -> Command:
        @wraps(command)
        def run(**given: Any) -> None:
            values = {option.name: given.pop(option.name) for option in options}
            chosen = {name: value for name, value in values.items() if value is not None}
            command(**{argument: record().updated(chosen)}, **given)

        return stacked([flag(option) for option in options])(run)

    return decorate
