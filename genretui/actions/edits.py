"""The edits that the commands and the app offer.

Each is one entry of the library's history, is on disk when it returns, and says what it changed.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from genretui.core.errors import InputError
from genretui.core.names import artist_key
from genretui.core.wording import counted
from genretui.library.store import Library

if TYPE_CHECKING:
    from genretui.core.results import Classification

NO_CHANGE = "Nothing changed."


def add(
    library: Library,
    name: str,
    genres: Sequence[str] = (),
    urls: Sequence[str] = (),
    *,
    relabel: bool = False,
) -> str:
    """Adds an artist, or gives one more genres and URLs. A URL that was dropped comes back."""
    with library.undoable() as edit:
        if relabel and library.artists.find(name):
            library.artists.relabel(name, genres)
        artist_id = library.artists.add(name, genres)
        for url in urls:
            library.pages.give_url(artist_id, url, revive=True)
    return edit.outcome(f"Nothing new for “{name.strip()}”.")


def add_all(library: Library, artists: Sequence[tuple[str, str]]) -> str:
    """Each with its genre, which may be blank."""
    with library.undoable(f"Added {counted(len(artists), 'artist(s)')}.") as edit:
        for name, genre in artists:
            library.artists.add(name, [genre] if genre else [])
    return edit.outcome(NO_CHANGE)


def remove(library: Library, name: str) -> str:
    return _each(library, library.artists.remove, [name])


def rename(library: Library, name: str, new_name: str) -> str:
    return _each(library, library.artists.rename, [name], new_name)


def relabel(library: Library, names: Sequence[str], genres: Sequence[str]) -> str:
    return _each(library, library.artists.relabel, names, genres)


def merge(library: Library, names: Sequence[str], into: str) -> str:
    return _each(library, library.artists.merge, names, into)


def give_url(library: Library, name: str, url: str) -> str:
    library.artists.id_of(name)  # Or `add` would bring back an artist that was just removed.
    return add(library, name, urls=[url])


def drop_pages(library: Library, name: str, page_ids: Iterable[int]) -> str:
    artist_id = library.artists.id_of(name)
    return _each(library, lambda page_id: library.pages.drop(artist_id, page_id), page_ids)


def merge_genres(library: Library, names: Sequence[str], into: str) -> str:
    """With one name, this is a rename."""
    return _each(library, library.genres.merge, [names], into)


def split_genre(library: Library, name: str, parts: Sequence[str] = ()) -> str:
    """By default, at the separators in its name."""
    from genretui.genres.tidying import parts_of

    parts = parts or parts_of(library.genres.get(name).name, library.genres.tree())
    return _each(library, library.genres.split, [name], parts)


def delete_genres(library: Library, names: Sequence[str]) -> str:
    return _each(library, library.genres.delete, names)


def set_alias(library: Library, name: str, genre: str | None) -> str:
    return _each(library, library.genres.set_alias, [name], genre)


def set_parent(library: Library, name: str, parent: str | None) -> str:
    return _each(library, library.genres.set_parent, [name], parent)


def set_method(library: Library, method: str) -> str:
    with library.undoable() as edit:
        library.method = method
    return edit.outcome(f"The extraction method is already {library.method}.")


def accept(
    library: Library, answers: Iterable["Classification"], min_confidence: float
) -> list[str]:
    """Stores as guesses the answers that reach the confidence, and returns their artists' names.

    The earlier guess of an artist whose answer falls short is withdrawn. A genre of the user's is
    never changed, and an artist whose name was read as another act's gets no guess."""
    return _accept(library, list(answers), min_confidence)[0]


def accept_answers(
    library: Library, answers: Sequence["Classification"], min_confidence: float
) -> str:
    """As `accept`, but says what it changed."""
    return _accept(library, answers, min_confidence)[1]


def accept_guess(library: Library, name: str, genres: Sequence[str]) -> str:
    with library.transaction():
        if library.artists.labels(accepted=False)[library.artists.id_of(name)]:
            raise InputError(f"“{name}” has a genre of yours, which no guess replaces.")
        with library.undoable() as edit:
            library.artists.accept(name, genres)
    return edit.outcome(NO_CHANGE)


def clear_guesses(library: Library, names: Sequence[str] = ()) -> str:
    """By default, every artist's."""
    with library.undoable() as edit:
        chosen = {library.artists.id_of(name) for name in names}
        cleared = {
            artist_id: (own, ())
            for artist_id, (own, guessed) in library.artists.label_ids().items()
            if guessed and (artist_id in chosen or not names)
        }
        library.artists.set_label_ids(cleared)
        edit.say(f"Cleared the guesses of {counted(len(cleared), 'artist(s)')}.")
    return edit.outcome("There were no guesses to clear.")


def undo(library: Library) -> str:
    """Reverses the newest edit, whoever made it."""
    return library.history.undo(None, partial(_restore_files, library))


def redo(library: Library) -> str:
    return library.history.redo(partial(_restore_files, library))


def _restore_files(library: Library, files: Any, redo: bool) -> str:
    from genretui.actions.tagging.writing import restore_files

    return restore_files(library, files, redo)


def _each(library: Library, change: Callable[..., object], items: Iterable[Any], *args: Any) -> str:
    """Applies a change to each item, as one edit."""
    with library.undoable() as edit:
        for item in items:
            change(item, *args)
    return edit.outcome(NO_CHANGE)


def _accept(
    library: Library, answers: Sequence["Classification"], min_confidence: float
) -> tuple[list[str], str]:
    from genretui.actions.crawling.questions import read_as

    with library.undoable() as edit:
        ids = dict(library.database.rows("SELECT key, id FROM artists"))
        labels = library.artists.label_ids()
        doubtful = {ids[artist_key(other.artist)] for other in read_as(library)}
        tagged, changed, counts = [], {}, Counter[str]()
        for answer in answers:
            if (artist_id := ids.get(artist_key(answer.artist))) is None:
                continue
            own, old = labels.get(artist_id, ((), ()))
            is_sure = answer.confidence is not None and answer.confidence >= min_confidence
            genres = answer.predicted if is_sure and not own and artist_id not in doubtful else ()
            new = tuple(dict.fromkeys(map(library.genres.ensure, genres)))
            if new:
                tagged.append(answer.artist)
            if new != old:
                changed[artist_id] = own, new
                counts["Changed" if new else "Withdrew"] += bool(old)
        library.artists.set_label_ids(changed)
        said = [f"Accepted genres for {len(tagged):,} of {counted(len(answers), 'artist(s)')}."]
        for verb, count in sorted((+counts).items()):
            said.append(f"{verb} {count:,} earlier guess{'es' * (count > 1)}.")
        edit.say(" ".join(said))
    return tagged, " ".join(said)
