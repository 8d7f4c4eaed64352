"""From folders to a preview: scan, crawl as much as the answers need, and classify."""

from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from genretui.actions.crawling import questions
from genretui.actions.tagging.choice import IN_DOUBT, NO_ANSWER, GenreChooser
from genretui.core.crawling import CrawlProgress
from genretui.core.progress import OnProgress, ignore
from genretui.core.settings import CrawlSettings
from genretui.core.tagging import Action, Answer, TagChange, TagSettings
from genretui.core.tracks import Track
from genretui.importing import music
from genretui.library.store import Library

if TYPE_CHECKING:
    from genretui.analysis.analysis import Analysis

Crawl = Callable[[CrawlSettings, Sequence[str]], CrawlProgress]
"""Crawls for these artists, and shows it as the front end likes."""

CRAWLS = 2
"""One for every artist, and one for those still in doubt."""
NOT_FOUND = "no musician of that name was found"
AMBIGUOUS = "several musicians have the name"
READ_AS = "its name leads to another act"
NO_PAGES = "no page yet"


@dataclass(frozen=True)
class Collection:
    """What is to be tagged: files, whose tracks the library keeps, or the rows of a table."""

    paths: frozenset[str] = frozenset()
    passed_over: Mapping[str, str] = field(default_factory=dict)
    rows: Sequence[Track] = ()


@dataclass(frozen=True)
class Preview:
    changes: list[TagChange]
    """One for each file or row."""
    to_crawl: Sequence[str] = ()
    """The artists that should first get `pages` pages."""
    pages: int = 0


def read_folders(
    library: Library,
    folders: Sequence[Path],
    *,
    allow_outside: bool = False,
    on_progress: OnProgress = ignore,
) -> Collection:
    scan = music.scan_folders(
        library, folders, allow_outside=allow_outside, on_progress=on_progress
    )
    music.store_scan(library, scan)
    return Collection(frozenset(scan.paths), scan.passed_over)


def read_rows(library: Library, rows: Sequence[Track], name: str) -> Collection:
    with library.transaction():
        tracks = music.with_artists(library, rows)
        music.add_artists(library, tracks, f"Read {name}.")
    return Collection(rows=tracks)


def crawl_and_preview(
    library: Library,
    collection: Collection,
    settings: TagSettings,
    crawl_settings: CrawlSettings,
    crawl: Crawl,
    on_progress: OnProgress = ignore,
) -> tuple[list[TagChange], CrawlProgress | None]:
    """Also says how the last crawl ended, if one was needed."""
    crawled, end = 0, None
    while (found := preview(library, collection, settings, crawled, on_progress)).to_crawl:
        end = crawl(replace(crawl_settings, pages=found.pages), found.to_crawl)
        crawled = CRAWLS if end.stopped or end.problem else crawled + 1
        crawl_settings = replace(crawl_settings, refresh=False, retry=False)
    return found.changes, end


def preview(
    library: Library,
    collection: Collection,
    settings: TagSettings,
    crawled: int = CRAWLS,
    on_progress: OnProgress = ignore,
) -> Preview:
    """What would be written, after `crawled` of the crawls. It changes nothing."""
    tracks = collection.rows or [t for t in library.tracks.all() if t.path in collection.paths]
    artists = sorted({track.artist for track in tracks} - {""})
    chooser = GenreChooser(library, tracks, settings)
    asked = chooser.artists_to_classify()
    if asked and crawled:
        answers = _answers(library, chooser, asked, on_progress)
        doubtful = [name for name in asked if answers[name].reason in (IN_DOUBT, NO_ANSWER)]
        to_crawl = doubtful if crawled < CRAWLS and settings.pages is None else []
        # A page on another site costs its robots.txt too, and the aim is two requests an artist.
        pages = 3 if 5 * len(doubtful) <= len(artists) else 2
    else:
        answers = dict.fromkeys(asked, Answer(reason=NO_PAGES))
        # Also those that have labels: their pages show what the user's genres mean.
        to_crawl = artists if asked else []
        pages = 1 if settings.pages is None else settings.pages
    changes = chooser.changes(answers)
    return Preview(changes if collection.rows else _of_files(changes, collection), to_crawl, pages)


def _of_files(changes: Sequence[TagChange], collection: Collection) -> list[TagChange]:
    """With the files that cannot be read or written."""
    from genretui.audio.writing import why_unwritable

    checked = [
        change._replace(action=Action.SKIP, reason=reason)
        if change.new and (reason := why_unwritable(Path(change.track.path)))
        else change
        for change in changes
    ]
    for path, reason in collection.passed_over.items():
        checked.append(TagChange(Track(path, ""), Action.SKIP, reason))
    return sorted(checked, key=lambda change: change.track.path)


def _answers(
    library: Library, chooser: GenreChooser, names: Sequence[str], on_progress: OnProgress
) -> dict[str, Answer]:
    from genretui.analysis.analysis import Analysis

    has_pages = {artist.name for artist in library.artists.all() if artist.pages}
    # Of several names that lead to one article, only one holds its pages.
    holders = {name: name for name in names}
    for group in questions.duplicate_artists(library):
        if holder := next((name for name in group.artists if name in has_pages), None):
            holders |= {name: holder for name in group.artists if name not in has_pages}
    analysis = Analysis(library, on_progress=on_progress, lazy=True)
    if chooser.untrusted:
        analysis = _without_wrong_tags(analysis, chooser)
    found = analysis.classify(
        sorted({holders[name] for name in names}), genres=chooser.allowed or None
    )
    by_holder = {answer.artist: chooser.answer_from(answer) for answer in found}
    answers = {name: by_holder[holders[name]] for name in names}

    unanswered = dict.fromkeys(questions.not_found(library), NOT_FOUND)
    unanswered |= {ambiguity.artist: AMBIGUOUS for ambiguity in questions.ambiguities(library)}
    for name, answer in answers.items():
        if not answer.genres and holders[name] not in has_pages:
            answers[name] = Answer(reason=unanswered.get(name, NO_PAGES))
    for other in questions.read_as(library):
        if other.artist in answers:
            answers[other.artist] = answers[other.artist]._replace(reason=READ_AS, usable=False)
    return answers


def _without_wrong_tags(analysis: "Analysis", chooser: GenreChooser) -> "Analysis":
    """Tags that are to be replaced teach the model only where it agrees with them unaided.

    Otherwise a folder that some ripper tagged Blues throughout would stay so.
    """

    def without(names: Container[str]) -> "Analysis":
        documents = analysis.snapshot.documents
        return analysis.variant(
            documents=[replace(d, genres=()) if d.artist in names else d for d in documents]
        )

    unaided = without(chooser.untrusted).classify(sorted(chooser.untrusted))
    return without({answer.artist for answer in unaided if not chooser.agrees(answer)})
