"""Libraries for developing `auto`, of artists that the held-out built-in weights never saw."""

import os
import random
from collections import Counter
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from builtin_model.examples import SCORED_SETS, TREE, genres_of, read_set, sentences, share_of

SHOP = "Blues;Country;Electronic;Folk;Jazz;Latin;Metal;Pop/Rock;Rap;Reggae;Soul/Funk"
MAGAZINE = "Rock;Electronic;Experimental;Rap;Pop/R&B;Folk/Country;Metal;Jazz;Global"
TEN = "Rock;Metal;Pop;Hip Hop;R&B;Electronic;Jazz;Country;Blues;Reggae"


class Artist(NamedTuple):
    name: str
    genres: list[str]
    text: str


@contextmanager
def held_out_weights(data, scored=SCORED_SETS):
    """Trains them without the `scored` sets' artists, unless `GENRETUI_WEIGHTS` names some."""
    if os.environ.get("GENRETUI_WEIGHTS"):
        yield
        return
    from train_builtin import write_weights

    with TemporaryDirectory() as folder:
        write_weights(data, path := Path(folder) / "held-out.npz", hold_out=True, scored=scored)
        os.environ["GENRETUI_WEIGHTS"] = str(path)
        yield
        del os.environ["GENRETUI_WEIGHTS"]


def whole(data, name):
    return [Artist(row["artist"], row["genres"], row["content"]) for row in read_set(data, name)]


def fifth(data, name):
    return [artist for artist in whole(data, name) if share_of(artist.name, 5) == 0]


def regrouped(artists, headings):
    """Each artist under the heading that holds most of its genres, if there is just one."""
    found = []
    for artist in artists:
        votes = Counter(_heading(genre, headings.split(";")) for genre in artist.genres)
        (first, most), (_, next_most) = [*votes.most_common(2), (None, 0), (None, 0)][:2]
        if first and most > next_most:
            found.append(artist._replace(genres=[first]))
    return found


def _heading(genre, headings):
    """The nearest above the genre, and of its own family if possible."""
    above, family = TREE.ancestors(genre), TREE.family(genre)
    options = [
        (TREE.family(part) != family, above.index(part), heading)
        for heading in headings
        for part in TREE.read(heading)
        if part in above
    ]
    return min(options)[2] if options else None


def without_openings(artists):
    """Some shuffled later sentences, which like a review seldom say outright what an artist is."""
    found = []
    for artist in artists:
        every = sentences(artist.text)
        if len(later := every[max(4, len(every) // 6) :]) > 6:
            random.Random(0).shuffle(later)
            found.append(artist._replace(text=" ".join(later[:25])))
    return found


def in_styles(artists, ranks, *, several):
    """With just those of their genres that have the given ranks in the set."""
    own = [genres_of({"genres": artist.genres}) for artist in artists]
    counts = Counter(genre for genres in own for genre in genres)
    common = [g for g, _ in counts.most_common() if several or g not in TREE.families][ranks]
    kept = ([genre for genre in genres if genre in common] for genres in own)
    return [
        artist._replace(genres=genres)
        for artist, genres in zip(artists, kept, strict=True)
        if len(genres) == 1 or (several and genres)
    ]


def one_genre_sets(data):
    leads, people, fandom = fifth(data, "leads"), fifth(data, "people"), whole(data, "fandom")
    others = [artist for artist in fandom if artist.name not in {each.name for each in people}]
    firsts = [artist._replace(genres=artist.genres[:1]) for artist in fandom]
    return {
        "lab80": whole(data, "lab80"),
        "styles": whole(data, "styles"),
        "four genres, no openings": without_openings(whole(data, "four-genres")[::3]),
        "openings in 11": regrouped(leads, SHOP),
        "articles in 11": regrouped(people, SHOP),
        "no openings in 9": without_openings(regrouped(people + others, MAGAZINE)),
        "fan wiki in 9": regrouped(firsts, MAGAZINE),
        "openings in 28 styles": in_styles(leads, slice(1, 56, 2), several=False),
    }


def several_genre_sets(data):
    return {
        "multi-genre": whole(data, "multi-genre"),
        "openings": in_styles(fifth(data, "leads"), slice(36), several=True),
        "fan wiki": in_styles(whole(data, "fandom"), slice(16), several=True),
    }


def some_of_each(artists, count, seed):
    """The places of `count` artists of each genre, or of half of a small genre."""
    draw, chosen = random.Random(seed), set()
    for genre in sorted({artist.genres[0] for artist in artists}):
        places = [at for at, artist in enumerate(artists) if artist.genres[0] == genre]
        chosen.update(draw.sample(places, min(count, max(len(places) // 2, 1))))
    return chosen
