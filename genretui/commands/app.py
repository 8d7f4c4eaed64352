"""Opening the app, on the user's library or on the demo's."""

import gc
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from genretui.commands.common import library_path, progress_bar, say
from genretui.core.errors import GenretuiError
from genretui.core.settings import DEFAULT_MODELS, CrawlSettings
from genretui.library.store import Library

if TYPE_CHECKING:
    from genretui.ui.app import Launch


def open_app() -> None:
    if not _has_terminal():
        raise GenretuiError(
            "The app needs a terminal. Without one, use the plain commands, such as "
            "`genretui crawl`, `evaluate` and `export`; `genretui --help` lists them."
        )
    # Starting makes many objects and little garbage, and each collection would scan them all.
    gc.set_threshold(50_000)
    from genretui.ui.app import Launch
    from genretui.ui.state.preferences import preferences_path

    crawl = CrawlSettings(contact=os.environ.get("GENRETUI_CONTACT") or None)
    if _run(Launch(library_path(), preferences_path(), crawl, theme=_theme())) == "demo":
        click.get_current_context().invoke(demo)


@click.command()
@click.option(
    "--keep",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Keep the demo's library in this new file, to open later with --library.",
)
def demo(keep: Path | None) -> None:
    """Watch 85 artists being crawled and classified, offline. Your library is not touched.

    With no terminal, print the report.
    """
    from tempfile import TemporaryDirectory

    from genretui.demo import NOTICE
    from genretui.demo.artists import starter_artists, unlabelled_artists
    from genretui.demo.site import serve

    if keep and os.path.lexists(keep := keep.expanduser()):
        raise GenretuiError(f"{keep} exists already. The demo needs a new file.")
    with TemporaryDirectory(prefix="genretui-demo-") as folder, serve() as site:
        path = keep or Path(folder) / "library.db"
        with Library(path, create=True) as library:
            with library.transaction():
                for name, genre in starter_artists():
                    library.artists.add(name, [genre])
                # The report is an evaluation, in which artists with no genre play no part.
                for name in unlabelled_artists() if _has_terminal() else ():
                    library.artists.add(name)
            library.history.clear()  # Or a newcomer's first undo would take every label away.
        if _has_terminal():
            from genretui.ui.app import Launch

            _run(Launch(path, None, site.crawl_settings(paced=True), NOTICE, _theme()))
        else:
            _print_report(path, site.crawl_settings(paced=False), NOTICE)
    if keep:
        say(f"The demo's library is kept in {keep}. Open it with --library.")


def _print_report(path: Path, settings: CrawlSettings, notice: str) -> None:
    from genretui.actions.crawling.crawler import crawl
    from genretui.analysis.analysis import Analysis
    from genretui.analysis.reporting import build_report
    from genretui.report.markdown import report_markdown

    with Library(path) as library, progress_bar() as on_progress:
        if crawl(library, settings).stopped:
            raise click.Abort
        analysis = Analysis(library, on_progress=on_progress)
        report = build_report(analysis, DEFAULT_MODELS, notice=notice)
    click.echo(report_markdown(report).encode(), nl=False)


def _run(launch: "Launch") -> str | None:
    """Returns what the user asked to open next."""
    from genretui.ui.app import GenreApp

    app = GenreApp(launch)
    wanted = app.run()
    if app.return_code:
        sys.exit(app.return_code)
    return wanted


def _has_terminal() -> bool:
    """The app reads stdin and draws on stderr; a redirected stdout asks for data."""
    return all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout, sys.stderr))


def _theme() -> str | None:
    theme: str | None = click.get_current_context().find_root().params["theme"]
    return theme
