"""The genres that sources state for the artists, which are never part of their text.

An infobox is read from its stored page. So a page gives the same genres whether it was crawled,
imported or restored from a dump, and they go when the page is dropped.
"""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress

from genretui.analysis.caching import extraction_key
from genretui.core.crawling import StatedGenre
from genretui.core.errors import LibraryError, UnreadablePageError
from genretui.core.pages import Origin
from genretui.core.urls import masked
from genretui.library.bodies import unpack
from genretui.library.crawl_state import CrawlState
from genretui.library.pages import split_page_key
from genretui.library.store import Library

_CACHE_PREFIX = "infobox genres/"


def stated_genres(
    library: Library, artist_id: int | None = None
) -> dict[str, tuple[StatedGenre, ...]]:
    """By artist's name, for one artist or all; an artist with none is left out.

    Infoboxes come first, then other sources, each in its own order. The articles of albums and
    songs count only where the artist's own pages state nothing.
    """
    state = CrawlState(library.database)
    pages = state.wiki_pages(artist_id)
    genres = _infobox_genres(library, {key for _, _, key, _ in pages}) if pages else {}
    own: defaultdict[str, list[StatedGenre]] = defaultdict(list)
    of_releases: defaultdict[str, list[StatedGenre]] = defaultdict(list)
    for name, origin, key, source in pages:
        found = of_releases if origin is Origin.RELEASE else own
        for genre in genres[key]:
            found[name].append(StatedGenre(genre, masked(source)))
    stated = of_releases | own
    for id_, name, result in state.lookups(artist_id):
        if result.genres and result.record and not state.has_dropped(id_, result.record):
            stated[name] += (StatedGenre(genre, masked(result.record)) for genre in result.genres)
    return {name: tuple(dict.fromkeys(found)) for name, found in stated.items()}


def genres_of_page(body: bytes, content_type: str) -> list[str]:
    """What the infobox of an HTML page states."""
    lower = body.lower().replace(b"\0", b"")  # UTF-16 has a NUL beside each letter.
    if b"infobox" not in lower and b"sinottico" not in lower:
        return []
    from genretui.extract.decoding import decode
    from genretui.extract.document import parse_html
    from genretui.extract.infobox import genres_in
    from genretui.extract.mediawiki import wiki_parts

    try:
        root = parse_html(decode(body, content_type)).find("body")
    except UnreadablePageError:
        return []
    return genres_in(wiki_parts(root)[1]) if root else []


def _infobox_genres(library: Library, page_keys: Iterable[str]) -> dict[str, list[str]]:
    """By page key, from the cache as far as it goes."""
    cache, kind = library.cache, _CACHE_PREFIX + extraction_key()
    lines, fresh = {}, {}
    for key in page_keys:
        if (value := cache.get(kind, key)) is None:
            digest, content_type = split_page_key(key)
            packed, genres = library.bodies.packed(digest), []
            with suppress(LibraryError):  # Reading its text names a damaged page.
                genres = genres_of_page(unpack(packed), content_type) if packed else []
            value = fresh[key] = "\n".join(genres).encode(errors="replace")
        lines[key] = value.decode().splitlines()
    if fresh:
        cache.put_many(kind, fresh)
        cache.discard_kinds(set(cache.kinds(_CACHE_PREFIX)) - {kind})
    return lines
