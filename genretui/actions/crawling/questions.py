"""What crawls have left for the user to settle or to know, read from their look-ups."""

from collections import defaultdict
from urllib.parse import unquote

from genretui.core.crawling import (
    NOT_ASKED,
    Ambiguity,
    DuplicateArtists,
    Namesakes,
    ReadAs,
)
from genretui.core.credits import without_number
from genretui.core.names import search_key
from genretui.core.pages import Outcome
from genretui.library.crawl_state import CrawlState
from genretui.library.store import Library

_NOT_DROPPED = tuple(outcome for outcome in Outcome if outcome is not Outcome.DROPPED)


def ambiguities(library: Library) -> list[Ambiguity]:
    """The names that several musicians share, and that no URL has settled since."""
    state = CrawlState(library.database)
    results = state.lookups()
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
    for artist_id, name, result in state.lookups():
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
    for artist_id, name, result in state.lookups():
        url = result.article or result.record
        # "Lantern (2)" is numbered so as not to be taken for the Lantern beside it.
        is_namesake = result.credit == without_number(name) and library.artists.find(result.credit)
        if (title := result.read_as or (result.credit if is_namesake else None)) and url:
            is_dropped = state.has_dropped(artist_id, url)
            if not is_dropped or state.has_pages_from(artist_id, url):
                found.setdefault(name, ReadAs(name, title, url))
    return list(found.values())


def namesakes(library: Library) -> list[Namesakes]:
    """The artists that were taken to be the best known of their name, with the others."""
    return [
        Namesakes(name, result.canonical, result.namesakes)
        for _, name, result in CrawlState(library.database).lookups()
        if result.canonical and result.namesakes
    ]


def not_found(library: Library) -> list[str]:
    """The artists that every source was asked about in vain, and that have no page."""
    results = CrawlState(library.database).lookups()
    known = {id_ for id_, _, x in results if x.article or x.choices or x.genres or x.error}
    names = (name for id_, name, _ in results if id_ not in known and not library.pages.count(id_))
    return list(dict.fromkeys(names))


def not_asked(library: Library) -> dict[str, str]:
    """The artists with no page that some source could not be asked about, with the reason."""
    state = CrawlState(library.database)
    return {
        name: result.error
        for artist_id, name, result in state.lookups(source=NOT_ASKED)
        if result.error and not library.pages.count(artist_id)
    }
