"""Crawling for a library, and the questions that a crawl leaves for the user."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from urllib.parse import unquote

from genretui.actions.contact import NoContactError, with_contact
from genretui.core.crawling import (
    NOT_ASKED,
    Ambiguity,
    CrawlProgress,
    DuplicateArtists,
    Hints,
    Namesakes,
    ReadAs,
)
from genretui.core.names import search_key
from genretui.core.pages import Outcome
from genretui.core.progress import ignore
from genretui.core.settings import CrawlSettings
from genretui.crawl.http.hosts import host_of, requires_contact
from genretui.crawl.jobs import Job, Link
from genretui.crawl.settings import checked_settings, needs_looking_up, source_urls
from genretui.library.crawl_state import CrawlState, crawl_lock
from genretui.library.lookups import Lookups
from genretui.library.store import Library

_STILL_DUE = (Outcome.PENDING, Outcome.RETRY, Outcome.BARRED)
_NOT_DROPPED = tuple(outcome for outcome in Outcome if outcome is not Outcome.DROPPED)


def crawl(
    library: Library,
    settings: CrawlSettings | None = None,
    artists: Iterable[str] = (),
    on_progress: Callable[[CrawlProgress], None] = ignore,
    should_stop: Callable[[], bool] = lambda: False,
) -> CrawlProgress:
    """Fetch the given URLs, then find more pages, for these artists or for all.

    Ends early on Ctrl-C or once `should_stop()` is true, with all that was fetched stored.
    """
    from genretui.actions.crawl_run import run_spider

    settings = with_contact(checked_settings(settings or CrawlSettings()))
    with crawl_lock(library.path):
        jobs = _jobs(library, settings, artists)
        if host := _host_without_contact(jobs, settings):
            raise NoContactError(host)
        return run_spider(library, settings, jobs, on_progress, should_stop)


def needs_contact(library: Library, settings: CrawlSettings, artists: Iterable[str] = ()) -> bool:
    """Whether this crawl cannot start until the user gives a contact."""
    settings = with_contact(checked_settings(settings))
    if settings.contact:
        return False
    return bool(_host_without_contact(_jobs(library, settings, artists), settings))


def ambiguities(library: Library) -> list[Ambiguity]:
    """The names that several musicians share, and that no URL has settled since."""
    state = CrawlState(library.database)
    results = list(Lookups(library.database).all())
    settled = {artist_id for artist_id, _, result in results if result.article or result.record}
    found: dict[str, Ambiguity] = {}
    for artist_id, name, result in results:
        if not result.choices or artist_id in settled:
            continue
        if set(state.given_urls(artist_id, _NOT_DROPPED)) <= set(result.given):
            found.setdefault(name, Ambiguity(name, result.choices))
    return list(found.values())


def duplicate_artists(library: Library) -> list[DuplicateArtists]:
    """Names that lead to one article. The one that is closest to its title comes first."""
    state = CrawlState(library.database)
    by_article: defaultdict[str, list[tuple[int, str, str]]] = defaultdict(list)
    for artist_id, name, result in Lookups(library.database).all():
        if result.article and result.canonical and not result.credit:
            by_article[result.canonical].append((artist_id, name, result.article))
    found = []
    for url, claims in by_article.items():
        if len(claims) > 1:
            title = search_key(unquote(url).replace("_", " "))
            claims.sort(key=lambda claim: (search_key(claim[1]) not in title, -len(claim[1])))
            names = {name: None for id_, name, page in claims if not state.has_dropped(id_, page)}
            found.append(DuplicateArtists(tuple(names), url))
    return [group for group in found if len(group.artists) > 1]


def read_as(library: Library) -> list[ReadAs]:
    """The artists whose pages are another act's, as where a member's name redirects to the band.

    That may be just what the user meant, but nothing is to be stored or tagged by it unasked.
    """
    state = CrawlState(library.database)
    found: dict[str, ReadAs] = {}
    for artist_id, name, result in Lookups(library.database).all():
        url = result.article or result.record
        if result.read_as and url:
            is_dropped = state.has_dropped(artist_id, url)
            if not is_dropped or state.has_pages_from(artist_id, url):
                found.setdefault(name, ReadAs(name, result.read_as, url))
    return list(found.values())


def namesakes(library: Library) -> list[Namesakes]:
    """The artists that were taken to be the best known of their name, with the others."""
    return [
        Namesakes(name, result.canonical, result.namesakes)
        for _, name, result in Lookups(library.database).all()
        if result.canonical and result.namesakes
    ]


def not_found(library: Library) -> list[str]:
    """The artists that every source was asked about in vain, and that have no page."""
    state = CrawlState(library.database)
    results = list(Lookups(library.database).all())
    known = {id_ for id_, _, x in results if x.article or x.choices or x.genres or x.error}
    names = (name for id_, name, _ in results if id_ not in known and not state.held(id_))
    return list(dict.fromkeys(names))


def not_asked(library: Library) -> dict[str, str]:
    """The artists with no page that some source could not be asked about, with the reason."""
    state = CrawlState(library.database)
    return {
        name: result.error
        for artist_id, name, result in Lookups(library.database).all(source=NOT_ASKED)
        if result.error and not state.held(artist_id)
    }


def _jobs(library: Library, settings: CrawlSettings, artists: Iterable[str]) -> list[Job]:
    state, lookups = CrawlState(library.database), Lookups(library.database)
    due = (*_STILL_DUE, Outcome.FAILED) if settings.retry else _STILL_DUE
    jobs = []
    with library.database.snapshot():
        chosen = {library.artists.id_of(name) for name in artists}
        hints = state.hints() if settings.pages else {}
        for artist_id, name in state.names().items():
            if chosen and artist_id not in chosen:
                continue
            job = Job(
                artist_id,
                name,
                held=state.held(artist_id),
                given=state.given_urls(artist_id, due),
                stale=state.kept_urls(artist_id) if settings.refresh else (),
                lookups=lookups.of(artist_id),
                hints=hints.get(artist_id, Hints()),
            )
            if job.held < settings.pages or job.stale or job.lookups:
                job = replace(job, links=_other_links(library, job))
            jobs.append(job)
    return jobs


def _other_links(library: Library, job: Job) -> tuple[Link, ...]:
    due = set(job.given)
    return tuple(
        Link(link.url, link.final_url, link.origin, link.outcome, link.source)
        for link in library.pages.links(job.artist_id)
        if link.url and link.url not in due
    )


def _host_without_contact(jobs: list[Job], settings: CrawlSettings) -> str | None:
    """A host that the crawl would start on, and that requires the contact which it lacks."""
    if settings.contact:
        return None
    urls = [url for job in jobs for url in job.given + job.stale]
    if any(needs_looking_up(job, settings) for job in jobs):
        urls = source_urls(settings) + urls
    return next(filter(requires_contact, map(host_of, urls)), None)
