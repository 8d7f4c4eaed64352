"""The app's changes to a library. They run in a worker, where waiting for the lock does no harm."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from genretui.actions import edits
from genretui.core.imports import counted
from genretui.core.results import Classification
from genretui.ui.workers.worker import Hand


@dataclass
class Edits(Hand):
    """Each edit returns what it did, in words for the user."""

    def undoably(self, edit: Callable[[Self], str]) -> str:
        with self.library.undoable() as entry:
            done = entry.description = edit(self)
        return f"{done} Press u to undo." if entry.id else done

    def undo(self) -> str:
        return edits.undo(self.library)

    def add(self, name: str, genres: Sequence[str], urls: Sequence[str]) -> str:
        known = self.library.artists.find(name)
        self.library.artists.add(name, genres, urls)
        return f"{'Updated' if known else 'Added'} {name}."

    def add_all(self, artists: Sequence[tuple[str, str]]) -> str:
        for name, genre in artists:
            self.library.artists.add(name, [genre])
        return f"Added {len(artists):,} artists."

    def rename(self, name: str, new_name: str) -> str:
        self.library.artists.rename(name, new_name)
        return f"Renamed {name} to {new_name}."

    def relabel(self, name: str, genres: Sequence[str]) -> str:
        self.library.artists.relabel(name, genres)
        return f"{name} is now {', '.join(genres) or 'unlabelled'}."

    def accept(self, name: str, genres: Sequence[str]) -> str:
        self.library.artists.accept(name, genres)
        return f"Accepted {', '.join(genres)} for {name}."

    def accept_confident(self, answers: Sequence[Classification], threshold: float) -> str:
        from genretui.actions.edits import accept

        tagged = accept(self.library, answers, threshold)
        return f"Accepted genres for {len(tagged):,} of {counted(len(answers), 'artist(s)')}."

    def merge(self, names: Sequence[str], into: str) -> str:
        for name in names:
            self.library.artists.merge(name, into)
        return f"Merged {', '.join(names)} into {into}."

    def remove(self, name: str) -> str:
        self.library.artists.remove(name)
        return f"Removed {name}."

    def rename_genre(self, name: str, new_name: str) -> str:
        self.library.genres.rename(name, new_name)
        return f"{name} is now {new_name}."

    def give_url(self, name: str, url: str) -> str:
        self.library.pages.give_url(self.library.artists.id_of(name), url, revive=True)
        return f"Gave {name} the page {url}."

    def drop_page(self, name: str, page_id: int) -> str:
        self.library.pages.drop(self.library.artists.id_of(name), page_id)
        return f"Dropped a page of {name}."

    def settle(self, name: str, url: str) -> str:
        from genretui.actions.crawling import settle

        settle(self.library, name, url)
        return f"{name} is the artist at {url}."

    def import_path(self, path: Path, layout: str | None, relabel: bool) -> str:
        from genretui.importing.importer import import_paths

        return str(
            import_paths(
                self.library, [path], layout=layout, relabel=relabel, on_progress=self.report
            )
        )
