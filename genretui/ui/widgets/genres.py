"""How genres look: each in its own colour, and a guess never like a label."""

from collections.abc import Sequence

from rich.text import Text

from genretui.core.artists import Artist
from genretui.ui.state.artists import ArtistList
from genretui.ui.theme import GENRE_COLOURS
from genretui.ui.widgets.text import line, span, styled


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
