"""Crawling for a library: makes a job for each artist, and runs the spider on them."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from genretui.actions.crawling.contact import NoContactError, with_contact
from genretui.core.crawling import (
    CrawlProgress,
    Hints,
)
from genretui.core.pages import Outcome
from genretui.core.progress import ignore
from genretui.core.settings import CrawlSettings
from genretui.crawl.http.hosts import host_of, requires_contact
from genretui.crawl.jobs import Job, Link
from genretui.crawl.settings import checked_settings, needs_looking_up, source_urls
from genretui.library.crawl_state import CrawlState, crawl_lock
from genretui.library.store import Library

_STILL_DUE = (Outcome.PENDING, Outcome.RETRY, Outcome.BARRED)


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
    from genretui.actions.crawling.threads import run_spider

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


def _jobs(library: Library, settings: CrawlSettings, artists: Iterable[str]) -> list[Job]:
    state = CrawlState(library.database)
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
                page_count=library.pages.count(artist_id),
                given=state.given_urls(artist_id, due),
                stale=state.kept_urls(artist_id) if settings.refresh else (),
                lookups=state.lookups_of(artist_id),
                hints=hints.get(artist_id, Hints()),
            )
            if job.page_count < settings.pages or job.stale or job.lookups:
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
