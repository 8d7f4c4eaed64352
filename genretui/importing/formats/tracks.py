"""From tracks to artists. An artist's labels are the genres that most of its tracks have."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from typing import NamedTuple

from genretui.core.credits import artists_of
from genretui.core.names import artist_key
from genretui.genres.cells import Spellings, genres_in
from genretui.genres.tree import GenreTree
from genretui.importing.formats.entries import Entry, ImportContext

Cells = tuple[str, ...]
"""Credits or genres, as they were written."""


class ListedTrack(NamedTuple):
    """A track, an album or a followed artist, as a file or a service describes it."""

    place: str
    credits: Sequence[str]
    """The track counts for each of these."""
    genre_cells: Cells = ()


def entries_of(tracks: Iterable[ListedTrack], context: ImportContext) -> Iterator[Entry]:
    """One entry an artist, with its credits resolved and its genres tidied."""
    # A listening history repeats itself, so equal tracks are counted and not kept.
    counts: Counter[tuple[Cells, Cells]] = Counter()
    places: dict[str, str] = {}
    for place, credits, cells in tracks:
        counts[tuple(credits), cells] += 1
        for credit in credits:
            places.setdefault(credit, place)

    artists = artists_of(places, context.artists)
    tree = context.tree()
    tidy = cache(partial(genres_in, tree=tree))
    entries: dict[str, Entry] = {}
    tags: defaultdict[str, Counter[Cells]] = defaultdict(Counter)
    for (credits, cells), count in counts.items():
        credited = [credit for credit in credits if credit in artists]
        if not credited:
            context.skip("track(s) with a placeholder or no artist", count)
        elif cells and not any(map(tidy, cells)):
            context.skip("placeholder genre(s)", count)
        for credit in credited:
            artist = artist_key(artists[credit])
            entries.setdefault(artist, Entry(places[credit], artists[credit]))
            tags[artist][cells] += count
    for artist, genres in genres_by_artist(tags, context.genres, tree).items():
        entries[artist].genres = genres
        yield entries[artist]


def genres_by_artist(
    tags: Mapping[str, Counter[Cells]], own_genres: Iterable[str], tree: GenreTree | None = None
) -> dict[str, list[str]]:
    """From how many of each artist's tracks have each genre tag."""
    tidy = cache(partial(genres_in, tree=tree))
    spellings = Spellings(own_genres, tree)
    votes: dict[str, Counter[Cells]] = {artist: Counter() for artist in tags}
    for artist, counts in tags.items():
        for cells, count in counts.items():
            genres = (genre for cell in cells for genre in tidy(cell))
            if keys := tuple(dict.fromkeys(spellings.count(genre, count) for genre in genres)):
                votes[artist][keys] += count
    return {
        artist: [spellings.commonest(key) for key in _usual_genres(counts)]
        for artist, counts in votes.items()
    }


def _usual_genres(tags: Counter[Cells]) -> list[str]:
    """The commonest genre, and any other that more than half of the tagged tracks have."""
    votes: Counter[str] = Counter()
    positions: Counter[str] = Counter()
    for genres, count in tags.items():
        for position, genre in enumerate(genres):
            votes[genre] += count
            positions[genre] += position * count
    ranked = sorted(votes, key=lambda genre: (-votes[genre], positions[genre], genre))
    return ranked[:1] + [genre for genre in ranked[1:] if 2 * votes[genre] > tags.total()]
