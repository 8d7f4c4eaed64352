"""The forms that change the library."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from textual.app import App

from genretui import api
from genretui.core.artists import Artist
from genretui.core.cells import joined, split
from genretui.core.errors import InputError
from genretui.core.imports import LAYOUTS, counted
from genretui.core.names import checked_name, genre_key
from genretui.core.urls import checked_url
from genretui.ui.dialogs.crawling import start_crawl
from genretui.ui.dialogs.dialog import Dialog
from genretui.ui.dialogs.fields import Field, among, paths, typed_path
from genretui.ui.dialogs.form import Form, Values
from genretui.ui.dialogs.menu import Confirmation
from genretui.ui.state.session import Session
from genretui.ui.state.view import View


def add_artist(session: Session) -> Dialog:
    def submit(values: Values) -> None:
        name, genres = checked_name(values["name"]), _genres(values)
        urls = [checked_url(url) for url in values["url"].split()]
        edit = partial(api.Edits.add, name=name, genres=genres, urls=urls)
        session.editor.apply(edit, then=partial(_show, session, name))

    fields = [
        Field("name", "Name", hint="A name is enough. The crawl finds the pages."),
        _genres_field(session, ()),
        Field("url", "URL", blank="none", hint="A page about the artist, if you have one."),
    ]
    return Form("Add an artist", fields, submit)


def add_starters(app: App[Any], session: Session) -> None:
    from genretui.demo.artists import starter_artists

    edit = partial(api.Edits.add_all, artists=starter_artists())
    session.editor.apply(edit, then=partial(start_crawl, app, session))


def relabel_artist(session: Session, artist: Artist) -> Dialog:
    def submit(values: Values) -> None:
        session.editor.apply(partial(api.Edits.relabel, name=artist.name, genres=_genres(values)))

    return Form(f"Genres of {artist.name}", [_genres_field(session, artist.all_genres)], submit)


def rename_artist(session: Session, artist: Artist) -> Dialog:
    def submit(values: Values) -> Dialog | None:
        name = checked_name(values["name"])
        other = session.roster.named(name)
        if other and other.name != artist.name:
            question = f"There is already an artist {other.name}. Merge {artist.name} into it?"
            act = partial(merge_artists, session, [artist.name], other.name)
            return Confirmation("Merge", question, "merge them", act)
        edit = partial(api.Edits.rename, name=artist.name, new_name=name)
        session.editor.apply(edit, then=partial(_show, session, name))
        return None

    field = Field("name", "Name", artist.name, hint="Another artist's name merges the two.")
    return Form(f"Rename {artist.name}", [field], submit)


def merge_artists(session: Session, names: Sequence[str], into: str) -> None:
    edit = partial(api.Edits.merge, names=names, into=into)
    session.editor.apply(edit, then=partial(_show, session, into))


def remove_artist(session: Session, artist: Artist) -> Dialog:
    question = f"Remove {artist.name}, with its {counted(artist.pages, 'page(s)')}?"
    act = partial(session.editor.apply, partial(api.Edits.remove, name=artist.name))
    return Confirmation("Remove", question, "remove the artist", act)


def rename_genre(session: Session, genre: str) -> Dialog:
    others = {genre_key(other): other for other in session.roster.genres if other != genre}

    def submit(values: Values) -> Dialog | None:
        name = checked_name(values["name"], "A genre")
        act = partial(
            session.editor.apply, partial(api.Edits.rename_genre, name=genre, new_name=name)
        )
        if other := others.get(genre_key(name)):
            return Confirmation("Merge", f"Merge {genre} into {other}?", "merge them", act)
        act()
        return None

    hint = "Another genre's name merges the two."
    field = Field("name", "Name", genre, hint=hint, complete=among(others.values()))
    return Form(f"Rename {genre}", [field], submit)


def add_url(app: App[Any], session: Session, artist: Artist) -> Dialog:
    def submit(values: Values) -> None:
        edit = partial(api.Edits.give_url, name=artist.name, url=checked_url(values["url"]))
        fetch = partial(start_crawl, app, session, [artist.name], given_only=True)
        session.editor.apply(edit, then=fetch)

    field = Field("url", "URL", hint="It is fetched at once, and kept whatever it says.")
    return Form(f"Add a page for {artist.name}", [field], submit)


def import_path(session: Session) -> Dialog:
    def submit(values: Values) -> None:
        path = typed_path(values["path"])
        if not values["path"].strip():
            raise InputError("Type the path of a file or folder.")
        if not path.exists():
            raise InputError(f"There is no file or folder {path}.")
        layout, relabel = values["layout"] or None, bool(values["genres"])
        edit = partial(api.Edits.import_path, path=path.absolute(), layout=layout, relabel=relabel)
        session.editor.apply(edit, doing="importing")

    kinds = "CSV, Excel, a list of names, JSON Lines, or a folder of pages. Tab completes."
    fields = [
        Field("path", "Path", hint=kinds, complete=paths),
        Field("layout", "Layout", "", "work it out", "What a folder's levels name.", LAYOUTS),
        Field("genres", "Genres", "", "add", "For artists that have some already.", ["replace"]),
    ]
    return Form("Import", fields, submit)


def _genres_field(session: Session, genres: Sequence[str]) -> Field:
    hint = "Several are split by semicolons, and the first is the label. Tab completes."
    complete = among(session.roster.genres, ";")
    return Field("genres", "Genres", joined(genres), "none", hint, complete=complete)


def _genres(values: Values) -> list[str]:
    return [checked_name(genre, "A genre") for genre in split(values["genres"])]


def _show(session: Session, name: str) -> None:
    if not session.view.apply([x for x in [session.roster.named(name)] if x], session.answers, 1):
        session.set_view(View())
    session.roster.select(name)
