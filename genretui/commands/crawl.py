"""`crawl`: fetch and find pages, with progress on a terminal and a closing summary."""

import sys
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from datetime import timedelta
from typing import Any

import click

from genretui.actions.crawling import contact, crawler, questions
from genretui.commands.common import json_option, open_library, print_json, say, say_command
from genretui.commands.flags import given_flags, record_flags
from genretui.core.crawling import KEPT_OLD, UNCHANGED, UPDATED, Ambiguity, CrawlProgress
from genretui.core.errors import GenretuiError
from genretui.core.names import artist_key, printable
from genretui.core.pages import Outcome
from genretui.core.settings import CrawlSettings, checked_contact
from genretui.library.store import Library

_OUTCOMES = {
    Outcome.KEPT: "kept",
    Outcome.REJECTED: "turned down",
    Outcome.BARRED: "barred",
    Outcome.FAILED: "failed",
    Outcome.RETRY: "left for the next crawl",
}
_REFRESHED = {
    UPDATED: "updated",
    UNCHANGED: "unchanged",
    KEPT_OLD: "left as they were, since no good new version came",
}
_MOST_NAMES = 30


@click.command()
@click.argument("artists", nargs=-1, metavar="[ARTIST]...")
@record_flags(CrawlSettings)
@json_option
def crawl(artists: tuple[str, ...], as_json: bool, settings: CrawlSettings) -> None:
    """Fetch the given URLs, then find more pages for each artist."""
    library = open_library()
    noted_before = questions.namesakes(library)
    end = run_crawl(library, settings, artists)
    if as_json:
        print_json(_as_json(library, end))
    elif not end.problem:
        _summarise(end)
        say_questions(library)
        _say_namesakes([x.artist for x in questions.namesakes(library) if x not in noted_before])
    if end.stopped or end.problem:
        sys.exit(1)


def run_crawl(library: Library, settings: CrawlSettings, artists: Sequence[str]) -> CrawlProgress:
    """Ask for the contact if need be, then crawl with progress and notices on stderr."""
    is_new = bool(settings.contact and given_flags("contact"))
    if _is_interactive() and crawler.needs_contact(library, settings, artists):
        settings, is_new = replace(settings, contact=_ask_for_contact()), True
    if is_new and contact.remember_contact(settings.contact or ""):
        say(f"Your contact is remembered in {contact.contact_path()}.")
    with _listener() as on_progress:
        return crawler.crawl(library, settings, artists, on_progress)


def say_questions(library: Library, artists: Collection[str] = ()) -> None:
    """What crawls have left for the user, for these artists or all, and how to settle each."""
    keys = set(map(artist_key, artists))

    def is_meant(name: str) -> bool:
        return not keys or artist_key(name) in keys

    if missing := list(filter(is_meant, questions.not_found(library))):
        say("")
        say(f"No musician was found for: {'; '.join(missing)}.")
        say("Check the spelling, give a URL with `genretui add NAME --url URL`, or use --search.")
    if waiting := list(filter(is_meant, questions.not_asked(library))):
        say("")
        say(f"A source could not be asked about: {_some(waiting)}. The next crawl asks again.")
    duplicates = questions.duplicate_artists(library)
    for other in questions.read_as(library):
        if is_meant(other.artist):
            say("")
            say(f"“{other.artist}” was read as “{other.title}”.")
            if not any(other.artist in group.artists for group in duplicates):
                say("If that is the same act, give it that name, and its answer can be used:")
                say_command("rename", [other.artist, other.title])
                say("If that is another act, drop what was found, starting with:")
                say_command("pages", [other.artist], "--drop", other.url)
    for group in duplicates:
        if any(map(is_meant, group.artists)):
            first, *others = group.artists
            say("")
            say(f"{' and '.join(f'“{x}”' for x in group.artists)} lead to {group.url}. To merge:")
            for name in others:
                say_command("merge", [name, first])
    for ambiguity in questions.ambiguities(library):
        if is_meant(ambiguity.artist):
            say_choices(ambiguity)


def say_choices(ambiguity: Ambiguity) -> None:
    say("")
    say(f"“{ambiguity.artist}” is ambiguous. Choose one of these musicians, then crawl again:")
    for choice in ambiguity.choices:
        say(f"  {choice.title}: {choice.description}")
        say_command("add", [ambiguity.artist], "--url", choice.url)


def say_namesakes_of(library: Library, artist: str) -> None:
    for note in questions.namesakes(library):
        if artist_key(note.artist) == artist_key(artist):
            say("")
            say(f"“{note.artist}” was taken to be {note.url}. If you mean another, give its URL:")
            for url in note.others:
                say_command("add", [note.artist], "--url", url)


def _say_namesakes(artists: Sequence[str]) -> None:
    if artists:
        say("")
        say(f"Other musicians share the name of: {_some(artists)}.")
        say("`genretui pages ARTIST` shows which one was taken, and how to choose another.")


def _as_json(library: Library, end: CrawlProgress) -> dict[str, object]:
    return {
        "outcomes": {outcome.value: end.outcomes.get(outcome, 0) for outcome in _OUTCOMES},
        "refreshed": {key: end.refreshed.get(key, 0) for key in _REFRESHED},
        "ambiguous": list(map(asdict, questions.ambiguities(library))),
        "twins": list(map(asdict, questions.duplicate_artists(library))),
        "read_as": list(map(asdict, questions.read_as(library))),
        "namesakes": list(map(asdict, questions.namesakes(library))),
        "not_found": questions.not_found(library),
        "not_asked": list(questions.not_asked(library)),
        "stopped": end.stopped,
        "offline": end.offline,
        "problem": end.problem,
    }


def _summarise(end: CrawlProgress) -> None:
    counts = _counts(end.outcomes, _OUTCOMES)
    say(f"Pages: {counts}." if counts else "No page was fetched.")
    if end.stated:
        say(f"MusicBrainz states genres for {end.stated:,} of the artists.")
    if end.refreshed:
        say(f"Stored pages: {_counts(end.refreshed, _REFRESHED)}.")
    if end.stopped:
        say("Stopped. The next crawl goes on from here.")
    elif set(end.outcomes) - {Outcome.KEPT}:
        say("`genretui pages ARTIST` gives the reasons.")


def _some(names: Sequence[str]) -> str:
    rest = len(names) - _MOST_NAMES
    return "; ".join(names[:_MOST_NAMES]) + (f"; and {rest:,} more" if rest > 0 else "")


def _is_interactive() -> bool:
    return bool(sys.stdin and sys.stdin.isatty() and sys.stderr.isatty())


def _ask_for_contact() -> str:
    def checked(typed: str) -> str:
        try:
            return checked_contact(typed)
        except GenretuiError as error:
            raise click.BadParameter(printable(str(error))) from error

    say(contact.WHY)
    typed: str = click.prompt("Contact", value_proc=checked, err=True)
    return typed


def _counts(counts: Mapping[Any, int], words: Mapping[Any, str]) -> str:
    return ", ".join(f"{counts[key]:,} {word}" for key, word in words.items() if key in counts)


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

    from genretui.report.tables import plain

    columns = (
        "Crawling",
        BarColumn(20),
        MofNCompleteColumn(),
        TextColumn("{task.description}", markup=False),
    )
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
    if progress.slowest:
        return f"about {left} left, as {progress.slowest}"
    return f"{progress.rate:.1f} pages/s, about {left} left"
