"""Crawling for a library, and the questions that a crawl leaves for the user."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from urllib.parse import unquote, urlsplit

from genretui.core.crawling import Ambiguity, CrawlProgress, Twins
from genretui.core.names import search_key
from genretui.core.pages import Outcome
from genretui.core.progress import ignore
from genretui.core.settings import CrawlSettings
from genretui.crawl.http.hosts import is_loopback
from genretui.crawl.jobs import Job
from genretui.crawl.options import checked_settings
from genretui.library.crawl_state import CrawlState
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
    from genretui.actions.crawl_run import run_crawl

    settings = checked_settings(settings or CrawlSettings())
    return run_crawl(library, settings, _jobs(library, settings, artists), on_progress, should_stop)


def leaves_loopback(library: Library, settings: CrawlSettings) -> bool:
    """Whether a crawl would start with a request to another machine."""
    settings = checked_settings(settings)
    jobs = _jobs(library, settings)
    urls = [url for job in jobs for url in job.given + job.stale]
    if any(job.held < settings.pages for job in jobs):
        urls += filter(None, (settings.wiki, settings.search))
    return not all(is_loopback(urlsplit(url).hostname or "") for url in urls)


def ambiguities(library: Library) -> list[Ambiguity]:
    """The names that several musicians share, and that no URL has settled since."""
    state = CrawlState(library.database)
    findings = list(Lookups(library.database).all())
    with_article = {artist_id for artist_id, _, finding in findings if finding.article}
    return [
        Ambiguity(name, finding.choices)
        for artist_id, name, finding in findings
        if finding.choices
        and artist_id not in with_article
        and set(state.given_urls(artist_id, _NOT_DROPPED)) <= set(finding.given)
    ]


def settle(library: Library, artist: str, url: str) -> None:
    """Say which musician is meant. The next crawl finds more pages from that article."""
    library.pages.give_url(library.artists.id_of(artist), url, revive=True)


def twins(library: Library) -> list[Twins]:
    """Names that lead to one article. The one that is closest to its title comes first."""
    state = CrawlState(library.database)
    by_article: defaultdict[str, list[tuple[int, str, str]]] = defaultdict(list)
    for artist_id, name, finding in Lookups(library.database).all():
        if finding.article and finding.canonical:
            by_article[finding.canonical].append((artist_id, name, finding.article))
    found = []
    for url, claims in by_article.items():
        if len(claims) > 1:
            title = search_key(unquote(url).replace("_", " "))
            claims.sort(key=lambda claim: (search_key(claim[1]) not in title, -len(claim[1])))
            names = {name: None for id_, name, page in claims if not state.has_dropped(id_, page)}
            found.append(Twins(tuple(names), url))
    return [group for group in found if len(group.artists) > 1]


def not_found(library: Library) -> list[str]:
    """The artists that were looked up in vain, and have no page."""
    state = CrawlState(library.database)
    findings = list(Lookups(library.database).all())
    known = {id_ for id_, _, finding in findings if finding.article or finding.choices}
    names = (name for id_, name, _ in findings if id_ not in known and not state.held(id_))
    return list(dict.fromkeys(names))


def _jobs(library: Library, settings: CrawlSettings, artists: Iterable[str] = ()) -> list[Job]:
    state = CrawlState(library.database)
    due = (*_STILL_DUE, Outcome.FAILED) if settings.retry else _STILL_DUE
    with library.database.snapshot():
        chosen = {library.artists.id_of(name) for name in artists}
        return [
            Job(
                artist_id,
                name,
                held=state.held(artist_id),
                given=state.given_urls(artist_id, due),
                stale=state.kept_urls(artist_id) if settings.refresh else (),
            )
            for artist_id, name in state.names().items()
            if artist_id in chosen or not chosen
        ]
