"""How genres look: each in its own colour, and a guess never like a label."""

from collections.abc import Sequence

from rich.text import Text

from genretui.core.artists import Artist
from genretui.core.crawling import StatedGenre
from genretui.core.results import Classification
from genretui.ui.state.artists import ArtistList
from genretui.ui.theme import GENRE_COLOURS
from genretui.ui.widgets.text import line, short_url, span, styled

_BASES = {"labels": "your labels", "built-in": "the built-in model", "stated": "stated genres"}


def genre_style(artists: ArtistList, genre: str | None) -> str:
    rank = artists.genre_ranks.get(genre or "")
    return "muted" if rank is None else f"genre-{rank % GENRE_COLOURS}"


def genres_text(artists: ArtistList, genres: Sequence[str]) -> Text:
    return Text(", ").join(span(genre, genre_style(artists, genre)) for genre in genres)


def label_text(artists: ArtistList, artist: Artist) -> Text:
    """`~` marks genres accepted from a model, and `?` a prediction not yet accepted."""
    if artist.genres:
        return genres_text(artists, artist.genres)
    if artist.accepted:
        return line(("~", "muted"), genres_text(artists, artist.accepted))
    answer = artists.answers.get(artist.name)
    return styled(
        line(("? ", "muted"), genres_text(artists, answer.predicted if answer else ())), "italic"
    )


def basis_text(answer: Classification) -> Text:
    """What an answer rests on. It has a family if the built-in model had a part in it."""
    if answer.basis == "labels" and answer.family:
        return span("From labels and the built-in model", "muted")
    return span(f"From {_BASES[answer.basis]}" if answer.basis in _BASES else "", "muted")


def stated_text(stated: Sequence[StatedGenre]) -> Text:
    """Each genre once, and then the sources."""
    if not stated:
        return Text()
    genres = {each.genre.casefold(): each.genre for each in stated}
    sources = dict.fromkeys(short_url(each.source).partition("/")[0] for each in stated)
    return line(
        ("Stated ", "muted"),
        span(", ".join(genres.values())),
        span(f" ({', '.join(sources)})", "muted"),
    )
