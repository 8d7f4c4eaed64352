"""The `genretui` command: finds the subcommand, and turns expected errors into messages."""

import gc
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from genretui import __version__
from genretui.core.errors import GenretuiError, OptionError
from genretui.core.names import did_you_mean, printable

# In the order of `--help`. A module is imported only when its command is wanted.
_COMMANDS = {
    "demo": "app:demo",
    "add": "artists:add",
    "remove": "artists:remove",
    "rename": "artists:rename",
    "merge": "artists:merge",
    "list": "artists:list_artists",
    "genres": "genres:genres",
    "pages": "pages:pages",
    "import": "transfer:import_",
    "dump": "transfer:dump",
    "crawl": "crawl:crawl",
    "extract": "extract:extract",
    "method": "method:method",
    "evaluate": "evaluate:evaluate",
    "neighbours": "neighbours:neighbours",
    "classify": "classify:classify",
    "explain": "insights:explain",
    "terms": "insights:terms",
    "doubts": "insights:doubts",
    "train": "train:train",
    "export": "evaluate:export",
}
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

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly.
        except (GenretuiError, OSError) as error:
            failure = click.UsageError if isinstance(error, OptionError) else click.ClickException
            raise failure("\n".join(map(printable, str(error).split("\n")))) from error


@click.group(
    cls=_Commands,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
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
