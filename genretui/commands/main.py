"""The `genretui` command: finds the subcommand, and turns expected errors into messages."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from genretui import __version__
from genretui.commands.process import flush_output, prepare_streams, terminating_as_ctrl_c
from genretui.core.errors import GenretuiError, OptionError
from genretui.core.names import did_you_mean, printable
from genretui.core.urls import masked

# As `--help` lists them. A module is imported only when its command is wanted.
_SECTIONS = {
    "Start here": {
        "demo": "app:demo",
        "tag": "tag:tag",
    },
    "Find genres": {
        "import": "transfer:import_",
        "crawl": "crawl:crawl",
        "classify": "classify:classify",
        "explain": "insights:explain",
        "similar": "neighbours:similar",
        "export": "export:export",
    },
    "Evaluate and experiment": {
        "evaluate": "evaluate:evaluate",
        "compare": "compare:compare",
        "neighbours": "neighbours:neighbours",
        "terms": "insights:terms",
        "doubts": "insights:doubts",
        "train": "train:train",
        "export-data": "export:export_data",
    },
    "Look at pages and text": {
        "pages": "pages:pages",
        "extract": "extract:extract",
        "tokens": "tokens:tokens",
        "method": "extract:set_method",
    },
    "Edit artists and genres": {
        "list": "artists:list_artists",
        "add": "artists:add",
        "remove": "artists:remove",
        "rename": "artists:rename",
        "merge": "artists:merge",
        "genres": "genres:genres",
        "guesses": "artists:guesses",
    },
    "Look after the library": {
        "undo": "history:undo",
        "redo": "history:redo",
        "history": "history:history",
        "backup": "transfer:backup",
        "dump": "transfer:dump",
        "doctor": "doctor:doctor",
    },
}
_COMMANDS = {name: home for section in _SECTIONS.values() for name, home in section.items()}
_HELP_WIDTH = 100
_ALIASES = {"neighbors": "neighbours"}
# At Python's usual 700, looking for cycles slows a large command, and finds next to none.
_OBJECTS_BETWEEN_COLLECTIONS = 20_000


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        home = _COMMANDS.get(_ALIASES.get(cmd_name, cmd_name))
        if home is None:
            if ctx.resilient_parsing:
                return None
            ctx.fail(f"No such command “{printable(cmd_name)}”.{did_you_mean(cmd_name, _COMMANDS)}")
        module, _, name = home.partition(":")
        command: click.Command = getattr(import_module(f"genretui.commands.{module}"), name)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        widest = max(map(len, _COMMANDS))
        for title, names in _SECTIONS.items():
            rows = [
                (name.ljust(widest), command.get_short_help_str(_HELP_WIDTH))
                for name in names
                if (command := self.get_command(ctx, name))
            ]
            with formatter.section(title):
                formatter.write_dl(rows)

    def main(self, *args: Any, **kwargs: Any) -> Any:
        prepare_streams()
        with terminating_as_ctrl_c():
            return super().main(*args, **kwargs)

    def make_context(self, *args: Any, **kwargs: Any) -> click.Context:
        with _plain_errors():  # Printing --help can fail too.
            return super().make_context(*args, **kwargs)

    def invoke(self, ctx: click.Context) -> Any:
        with _plain_errors():
            return super().invoke(ctx)


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        try:
            yield
        finally:
            flush_output()
    except click.ClickException as error:
        vars(error)["message"] = masked(error.message)  # click quotes what was typed.
        raise
    except (BrokenPipeError, click.Abort, click.exceptions.Exit):
        raise  # click ends quietly.
    except (GenretuiError, OSError) as error:
        failure = click.UsageError if isinstance(error, OptionError) else click.ClickException
        raise failure("\n".join(map(printable, str(error).split("\n")))) from error
    except MemoryError as error:
        raise click.ClickException("There is not enough memory for that.") from error
    except Exception as error:
        from genretui.actions.log import log_exception

        if log := log_exception(error):
            error.add_note(f"This is a bug in genretui. Its traceback is also in {log}.")
        raise


@click.group(
    cls=_Commands,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": _HELP_WIDTH},
)
@click.option(
    "--library",
    type=click.Path(dir_okay=False, path_type=Path),
    envvar="GENRETUI_LIBRARY",
    show_envvar=True,
    help="The library file. By default, one in your data folder.",
)
@click.option("--theme", help="The app's colours, such as textual-light or ansi-dark.")
@click.version_option(__version__, prog_name="genretui")
@click.pass_context
def main(context: click.Context, library: Path | None, theme: str | None) -> None:
    """Find out from the web what genre an artist is. With no command, open the app."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    if context.invoked_subcommand is None:
        from genretui.commands.app import open_app

        open_app()
