"""`doctor`: whether the sources and the library work, for a user or a bug report."""

import platform
import sys
from dataclasses import asdict

import click

from genretui import __version__
from genretui.actions.log import log_path
from genretui.commands.common import json_option, library_path, print_json
from genretui.commands.flags import record_flags
from genretui.core.names import printable
from genretui.core.settings import CrawlSettings

_OPTIONS = [x for x in CrawlSettings.options() if x.name not in ("pages", "refresh", "retry")]


@click.command()
@record_flags(CrawlSettings, only=_OPTIONS)
@json_option
def doctor(as_json: bool, settings: CrawlSettings) -> None:
    """Ask each source for a well-known artist, check the library, and say what to mend."""
    from genretui.actions.crawling.doctor import check_library, check_sources

    checks = [*check_sources(settings), check_library(library_path())]
    version = f"genretui {__version__}, Python {platform.python_version()}, {platform.system()}"
    if as_json:
        print_json({"version": version, "checks": [*map(asdict, checks)], "log": str(log_path())})
    else:
        click.echo(version)
        for check in checks:
            click.echo(printable(f"{'ok  ' if check.ok else 'FAIL'}  {check.name}, {check.where}"))
            click.echo(printable(f"      {check.message[0].upper()}{check.message[1:]}."))
        click.echo(printable(f"Bugs are logged in {log_path()}."))
    if not all(check.ok for check in checks):
        sys.exit(1)
