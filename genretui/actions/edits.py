"""Turning predictions into accepted genres."""

from collections.abc import Iterable

from genretui.core.names import artist_key
from genretui.core.results import Classification
from genretui.library.store import Library


def accept(library: Library, answers: Iterable[Classification], min_confidence: float) -> list[str]:
    """Tag the artists that have no genre of the user's, and return their names."""
    with library.transaction():
        unlabelled = {artist_key(a.name) for a in library.artists.all() if not a.genres}
        confident = {
            answer.artist: answer.predicted
            for answer in answers
            if answer.confidence is not None
            and answer.confidence >= min_confidence
            and artist_key(answer.artist) in unlabelled
        }
        for name, genres in confident.items():
            library.artists.accept(name, genres)
    return list(confident)
