"""`crawl`: fetch and find pages, with progress on a terminal and a closing summary."""

import shlex
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from datetime import timedelta

import click

from genretui.actions import crawling
from genretui.commands.common import json_option, open_library, print_json, say
from genretui.commands.flags import record_flags
from genretui.core.crawling import Ambiguity, CrawlProgress, Twins
from genretui.core.pages import Outcome
from genretui.core.settings import CrawlSettings

_OUTCOMES = {
    Outcome.KEPT: "kept",
    Outcome.REJECTED: "turned down",
    Outcome.BARRED: "barred",
    Outcome.FAILED: "failed",
    Outcome.RETRY: "left for the next crawl",
}


@click.command()
@click.argument("artists", nargs=-1, metavar="[ARTIST]...")
@record_flags(CrawlSettings)
@json_option
def crawl(artists: tuple[str, ...], as_json: bool, settings: CrawlSettings) -> None:
    """Fetch the given URLs, then find more pages for each artist."""
    library = open_library()
    if sys.stderr.isatty() and not settings.contact and crawling.leaves_loopback(library, settings):
        say("Wikipedia and other sites like to know who is crawling: give --contact.")
    with _listener() as on_progress:
        end = crawling.crawl(library, settings, artists, on_progress)
    ambiguous, twins, missing = (
        crawling.ambiguities(library),
        crawling.twins(library),
        crawling.not_found(library),
    )
    if as_json:
        print_json(
            {
                "outcomes": {outcome.value: end.outcomes.get(outcome, 0) for outcome in _OUTCOMES},
                "ambiguous": [asdict(ambiguity) for ambiguity in ambiguous],
                "twins": [asdict(pair) for pair in twins],
                "not_found": missing,
                "stopped": end.stopped,
                "offline": end.offline,
            }
        )
    elif not end.offline:
        _summarise(end, missing, twins)
        for ambiguity in ambiguous:
            say_choices(ambiguity)
    if end.stopped or end.offline:
        sys.exit(1)


def say_choices(ambiguity: Ambiguity) -> None:
    say("")
    say(f"“{ambiguity.artist}” is ambiguous. Choose one of these musicians, then crawl again:")
    for choice in ambiguity.choices:
        say(f"  {choice.title}: {choice.description}")
        say(f"    {_command('add', [ambiguity.artist], '--url', choice.url)}")


def _summarise(end: CrawlProgress, missing: Sequence[str], twins: Sequence[Twins]) -> None:
    counts = _counts(end)
    say(f"Pages: {counts}." if counts else "Nothing was fetched.")
    if end.stopped:
        say("Stopped. The next crawl goes on from here.")
    elif set(end.outcomes) - {Outcome.KEPT}:
        say("`genretui pages ARTIST` gives the reasons.")
    if missing:
        say("")
        say(f"No musician was found for: {'; '.join(missing)}.")
        say("Check the spelling, give a URL with `genretui add NAME --url URL`, or use --search.")
    for pair in twins:
        first, *others = pair.artists
        say("")
        say(f"{' and '.join(f'“{name}”' for name in pair.artists)} lead to {pair.url}. To merge:")
        for other in others:
            say(f"    {_command('merge', [other, first])}")


def _command(name: str, artists: Sequence[str], *options: str) -> str:
    """Ready to paste into a shell, for the library in use."""
    root = click.get_current_context().find_root()
    typed = root.get_parameter_source("library") is click.core.ParameterSource.COMMANDLINE
    library = ["--library", str(root.params["library"])] if typed else []
    dashed = any(artist.startswith("-") for artist in artists)
    rest = [*options, "--", *artists] if dashed else [*artists, *options]
    return shlex.join(["genretui", *library, name, *rest])


def _counts(progress: CrawlProgress) -> str:
    counts = progress.outcomes
    return ", ".join(
        f"{counts[key]:,} {words}" for key, words in _OUTCOMES.items() if key in counts
    )


@contextmanager
def _listener() -> Iterator[Callable[[CrawlProgress], None]]:
    """Says the notices, and on a terminal draws a bar."""

    def say_notices(progress: CrawlProgress) -> None:
        for notice in progress.notices:
            say(notice)

    if not sys.stderr.isatty():
        yield say_notices
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

    from genretui.report.text import plain

    columns = ("Crawling", BarColumn(20), MofNCompleteColumn(), TextColumn("{task.description}"))
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=None)

        def draw(progress: CrawlProgress) -> None:
            for notice in progress.notices:
                bar.console.print(plain(notice))
            bar.update(task, completed=progress.done, total=progress.total)
            bar.update(task, description=_pace(progress))

        yield draw


def _pace(progress: CrawlProgress) -> str:
    if progress.seconds_left is None:
        return "starting"
    left = timedelta(seconds=round(progress.seconds_left))
    return f"{progress.rate:.1f} pages/s, about {left} left"
