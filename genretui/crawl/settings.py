"""What a crawl's settings mean: the full URL of each source, and whom it is asked about."""

import re
from dataclasses import replace
from urllib.parse import urlsplit

from genretui.core.errors import InputError, OptionError
from genretui.core.settings import DEFAULT_MUSICBRAINZ, DEFAULT_WIKIDATA, OFF, CrawlSettings
from genretui.core.urls import checked_url
from genretui.crawl.http.hosts import MUSICBRAINZ, host_of, is_wikipedia
from genretui.crawl.jobs import Job

_RECORD = re.compile(r"/artist/([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})/?$", re.IGNORECASE)
_LANGUAGE_CODE = re.compile(r"[a-z]{2,3}(-[a-z]+)*|simple")


def checked_settings(settings: CrawlSettings) -> CrawlSettings:
    """Each source then has its full URL, or is `OFF`."""
    wiki = _article_prefix(settings.wiki)
    # The names that are looked up on a private wiki must not reach a public service unasked.
    is_public = is_wikipedia(wiki)
    return replace(
        settings,
        wiki=wiki,
        musicbrainz=_service(settings.musicbrainz, DEFAULT_MUSICBRAINZ, by_default=is_public),
        wikidata=_service(settings.wikidata, DEFAULT_WIKIDATA, by_default=is_public),
        search=_search_endpoint(settings.search) if settings.search else None,
    )


def source_urls(settings: CrawlSettings) -> list[str]:
    """Of the sources that checked settings turn on."""
    values = settings.values()
    urls = (values[option.name] for option in settings.options() if option.metavar == "URL")
    return [url for url in urls if url and url != OFF]


def is_record(url: str, settings: CrawlSettings) -> bool:
    """Whether the URL is an artist's page at the MusicBrainz in use, by which a user picks one."""
    if settings.musicbrainz in (None, OFF) or not _RECORD.search(url):
        return False
    return host_of(url) in (MUSICBRAINZ, host_of(settings.musicbrainz or ""))


def musicbrainz_id(job: Job, settings: CrawlSettings) -> str | None:
    """The one that the user gave last as a URL, or else the one in the artist's files."""
    records = (url for url in reversed(job.users_urls) if is_record(url, settings))
    found = _RECORD.search(next(records, f"/artist/{job.hints.musicbrainz_id}"))
    return found[1].lower() if found else None


def needs_looking_up(job: Job, settings: CrawlSettings) -> bool:
    """Also an artist with pages enough, if an id or a URL has since said who it is."""
    if job.page_count + len(job.given) < settings.pages:
        return True
    result = job.lookups.get(settings.wiki)
    if not settings.pages or result is None:
        return False
    if result.works is None and result.article != result.canonical:
        return True  # Format 1 did not record whether a redirect led to another act.
    known_id = musicbrainz_id(job, settings) if settings.musicbrainz != OFF else None
    has_new_url = any(url.startswith(settings.wiki) for url in {*job.users_urls} - {*result.given})
    return has_new_url or known_id not in (None, result.musicbrainz_id)


def _article_prefix(typed: str) -> str:
    if _LANGUAGE_CODE.fullmatch(typed) and typed != OFF:
        return f"https://{typed}.wikipedia.org/wiki/"
    try:
        url = checked_url(typed)
    except InputError as error:
        raise OptionError(f"--wiki: {error}") from error
    if is_wikipedia(url) and not urlsplit(url).path.strip("/"):
        return url.rstrip("/") + "/wiki/"
    return url if url.endswith(("/", "=")) else f"{url}/"


def _service(typed: str | None, default: str, *, by_default: bool) -> str:
    """A site alone gets the path that the service has by default."""
    if not typed or typed == OFF:
        return default if by_default and not typed else OFF
    return typed.rstrip("/") + ("/" if urlsplit(typed).path.strip("/") else urlsplit(default).path)


def _search_endpoint(url: str) -> str:
    return url.partition("?")[0].rstrip("/").removesuffix("/search") + "/search"
