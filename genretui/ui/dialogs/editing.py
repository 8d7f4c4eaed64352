"""The forms that change the library. The edits themselves are those of `actions.edits`."""

from collections.abc import Sequence
from functools import partial

from genretui.actions import edits
from genretui.core.artists import Artist
from genretui.core.cells import joined, split
from genretui.core.errors import InputError
from genretui.core.imports import LAYOUTS
from genretui.core.names import checked_name, genre_key
from genretui.core.urls import checked_url
from genretui.core.wording import counted
from genretui.report import sentences
from genretui.ui.dialogs.dialog import Confirmation, Dialog
from genretui.ui.dialogs.form import Field, Form, Values, among, paths, typed_path
from genretui.ui.state.artists import ArtistList
from genretui.ui.state.crawler import Crawler
from genretui.ui.state.editor import Editor
from genretui.ui.workers import jobs


def add_artist(editor: Editor, artists: ArtistList) -> Dialog:
    def submit(values: Values) -> None:
        name, genres = checked_name(values["name"]), typed_genres(values)
        urls = [checked_url(url) for url in values["url"].split()]
        show = partial(artists.reveal, name)
        editor.apply(lambda library: edits.add(library, name, genres, urls), then=show)

    fields = [
        Field("name", "Name", hint="A name is enough. The crawl finds the pages."),
        genres_field(artists, ()),
        Field("url", "URL", blank="none", hint="A page about the artist, if you have one."),
    ]
    return Form("Add an artist", fields, submit)


def relabel(editor: Editor, artists: ArtistList) -> Dialog:
    """A guess is not filled in, so that a stray Enter cannot make it the user's own."""
    first, *others = chosen = artists.chosen
    names = [artist.name for artist in chosen]
    shared = first.genres if all(other.genres == first.genres for other in others) else ()

    def submit(values: Values) -> None:
        if (genres := typed_genres(values)) or shared:
            editor.apply(lambda library: edits.relabel(library, names, genres), then=artists.unmark)

    guess = f"A model's guess is {joined(first.accepted)}." if first.accepted else ""
    return Form(
        f"Genres of {f'{len(names):,} artists' if others else first.name}",
        [genres_field(artists, shared)],
        submit,
        introduction=f"{sentences.some(names)}." if others else guess,
    )


def rename_artist(editor: Editor, artists: ArtistList, artist: Artist) -> Dialog:
    def submit(values: Values) -> Dialog | None:
        name = checked_name(values["name"])
        if (other := artists.named(name)) and other.name != artist.name:
            question = f"There is already an artist {other.name}. Merge {artist.name} into it?"
            merge = partial(merge_artists, editor, artists, [artist.name], other.name)
            return Confirmation("Merge", question, "merge them", merge)
        show = partial(artists.reveal, name)
        editor.apply(lambda library: edits.rename(library, artist.name, name), then=show)
        return None

    field = Field("name", "Name", artist.name, hint="Another artist's name merges the two.")
    return Form(f"Rename {artist.name}", [field], submit)


def merge_artists(editor: Editor, artists: ArtistList, names: Sequence[str], into: str) -> None:
    show = partial(artists.reveal, into)
    editor.apply(lambda library: edits.merge(library, names, into), then=show)


def remove_artist(editor: Editor, artist: Artist) -> Dialog:
    question = f"Remove {artist.name}, with its {counted(artist.pages, 'page(s)')}?"
    remove = partial(editor.apply, lambda library: edits.remove(library, artist.name))
    return Confirmation("Remove", question, "remove the artist", remove)


def rename_genre(editor: Editor, artists: ArtistList, genre: str) -> Dialog:
    others = {genre_key(other): other for other in artists.genres if other != genre}

    def submit(values: Values) -> Dialog | None:
        name = checked_name(values["name"], "A genre")
        rename = partial(editor.apply, lambda library: edits.merge_genres(library, [genre], name))
        if other := others.get(genre_key(name)):
            return Confirmation("Merge", f"Merge {genre} into {other}?", "merge them", rename)
        rename()
        return None

    hint = "Another genre's name merges the two."
    field = Field("name", "Name", genre, hint=hint, complete=among(others.values()))
    return Form(f"Rename {genre}", [field], submit)


def delete_genre(editor: Editor, artists: ArtistList, genre: str) -> Dialog:
    question = f"Take {genre} from {counted(artists.genres[genre], 'artist(s)')}? The artists stay."
    delete = partial(editor.apply, lambda library: edits.delete_genres(library, [genre]))
    return Confirmation("Delete", question, "delete the genre", delete)


def add_url(editor: Editor, crawler: Crawler, artist: Artist) -> Dialog:
    def submit(values: Values) -> None:
        url, fetch = checked_url(values["url"]), partial(crawler.start, [artist.name], pages=0)
        editor.apply(lambda library: edits.give_url(library, artist.name, url), then=fetch)

    field = Field("url", "URL", hint="It is fetched at once, and kept whatever it says.")
    return Form(f"Add a page for {artist.name}", [field], submit)


def import_path(editor: Editor) -> Dialog:
    def submit(values: Values) -> None:
        path, layout, relabel = typed_path(values["path"]), values["layout"], bool(values["genres"])
        if not values["path"].strip():
            raise InputError("Type the path of a file or folder.")
        if not path.exists():
            raise InputError(f"There is no file or folder {path}.")
        job = partial(
            jobs.import_path, path=path.absolute(), layout=layout or None, relabel=relabel
        )
        editor.run(job, doing="importing")

    kinds = "CSV, Excel, a list of names, JSON Lines, or a folder of pages. Tab completes."
    fields = [
        Field("path", "Path", hint=kinds, complete=paths),
        Field("layout", "Layout", "", "work it out", "What a folder's levels name.", LAYOUTS),
        Field("genres", "Genres", "", "add", "For artists that have some already.", ["replace"]),
    ]
    return Form("Import", fields, submit)


def genres_field(artists: ArtistList, genres: Sequence[str]) -> Field:
    hint = "Several are split by semicolons, and the first is the label. Tab completes."
    complete = among(artists.genre_ranks, ";")
    return Field("genres", "Genres", joined(genres), "none", hint, complete=complete)


def typed_genres(values: Values) -> list[str]:
    return [checked_name(genre, "A genre") for genre in split(values["genres"])]
