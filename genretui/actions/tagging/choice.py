"""Which genres each track should get: from its album, its artist's labels, or the model."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from genretui.core import cells
from genretui.core.names import artist_key, genre_key
from genretui.core.results import Classification
from genretui.core.tagging import Action, Answer, TagChange, TagSettings
from genretui.core.tracks import Track
from genretui.genres.cells import Spellings, genres_in
from genretui.importing.formats.tracks import genres_by_artist
from genretui.importing.music import is_from_tags
from genretui.library.store import Library

HAS_GENRE = "has a genre"
IS_RIGHT = "already has this genre"
IN_DOUBT = "in doubt"
NO_ANSWER = "its pages tell no genre"
NO_ARTIST = "credits no artist"
NAMESAKE = "its MusicBrainz id is a namesake's"
NOT_LISTED = "none of the listed genres fits"
_SOURCES = {
    "labels": "like your other artists",
    "built-in": "its pages",
    "stated": "a source states it",
}


class _Offer(NamedTuple):
    genre: str
    chance: float
    basis: str


class GenreChooser:
    """For the tracks of one preview. It is made after their artists and labels are stored."""

    def __init__(self, library: Library, tracks: Sequence[Track], settings: TagSettings) -> None:
        self._tracks = tracks
        self._settings = settings
        self._tree = library.genres.tree()
        self.allowed = cells.split(settings.genres or "", ";")
        self._tidy = cache(lambda tags: [g for tag in tags for g in genres_in(tag, self._tree)])
        own_genres = [genre.name for genre in library.genres.all()]
        self._spellings = Spellings(own_genres, self._tree)
        from_tags = library.tracks.tag_labels()
        self._labels = {artist.name: artist.genres for artist in library.artists.all()}
        self._set_by_user = {
            name
            for name, genres in self._labels.items()
            if not is_from_tags(genres, from_tags.get(name))
        }
        from_files = {track.artist for track in tracks if self._labels.get(track.artist)}
        self.untrusted = from_files - self._set_by_user if settings.replace else set()
        """The artists whose labels are tags that are to be replaced."""
        self._was_written = was_written = library.tracks.was_written()
        albums: defaultdict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
        self._mbids: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for track in tracks:
            if track.mbid:
                self._mbids[track.artist][track.mbid] += 1
            if self._tidy(track.genre.values) and not was_written(track):
                albums[_album_of(track)][track.genre.values] += 1
        for tags in albums.values():
            for values, count in tags.items():
                for genre in self._tidy(values):
                    self._spellings.count(genre, count)
        self._albums = genres_by_artist(albums, own_genres, self._tree)
        self._from_user = cache(self._from_user_genres)

    def artists_to_classify(self) -> list[str]:
        """The artists for which the model must answer."""
        wanting = (track for track in self._tracks if track.artist and self._wants_genre(track))
        return sorted({track.artist for track in wanting if not self._without_model(track)})

    def changes(self, answers: Mapping[str, Answer]) -> list[TagChange]:
        """`answers` has one for each of `artists_to_classify`."""
        return [self._change(track, answers) for track in self._tracks]

    def agrees(self, found: Classification) -> bool:
        """Whether the artist's label lies in the family that was found, if one was."""
        label = self._labels[found.artist][0]
        return not found.family or found.family in self._tree.ancestors(label)

    def answer_from(self, found: Classification) -> Answer:
        """The model's answer, at the level that was asked for and in the user's spelling."""
        settings = self._settings
        if not found.predicted:
            return Answer(reason=NOT_LISTED if self.allowed and found.family else NO_ANSWER)
        offers = self._offers(found)
        sure: dict[str, _Offer] = {}
        for offer in offers:
            if offer.chance >= settings.min_confidence:
                sure.setdefault(offer.genre if self.allowed else self._spelt(offer.genre), offer)
        if not sure:
            genre, chance, basis = max(offers, key=lambda offer: offer.chance)
            return Answer((genre,), chance, basis, IN_DOUBT)
        genres = tuple(sure)[: settings.count or 1]
        confidence, basis = min(sure[genre].chance for genre in genres), sure[genres[0]].basis
        return Answer(genres, confidence, basis, _SOURCES[basis], usable=True)

    def _offers(self, found: Classification) -> list[_Offer]:
        """In the order of preference. Where one is in doubt, the next may do."""
        predicted = _Offer(found.predicted[0], found.confidence or 0, found.basis or "labels")
        if self.allowed or not found.family:
            return [predicted]
        basis = "stated" if found.stated else "built-in"
        family = _Offer(found.family, found.family_confidence or 0, basis)
        chances = zip(found.styles, found.style_confidences, strict=True)
        styles = [_Offer(style, chance, basis) for style, chance in chances]
        is_sure = predicted.chance >= self._settings.min_confidence
        if is_sure and family.genre not in self._tree.ancestors(predicted.genre):
            # The user's labels overrule the built-in model.
            family = predicted._replace(genre=self._tree.family(predicted.genre) or predicted.genre)
            styles = []
        if self._settings.level == "families":
            return [family]
        if self._settings.level == "styles":
            return [*styles, predicted, family]
        if is_sure:
            return [predicted, *styles]
        return [family, *styles] if family.chance >= self._settings.min_confidence else [predicted]

    def _change(self, track: Track, answers: Mapping[str, Answer]) -> TagChange:
        if track.problem:
            return TagChange(track, Action.SKIP, track.problem)
        if not self._wants_genre(track):
            return TagChange(track, Action.KEEP, HAS_GENRE)
        if not track.artist:
            return TagChange(track, Action.KEEP, NO_ARTIST)
        answer = self._without_model(track) or answers[track.artist]
        if not (answer.usable or self._tidy(track.genre.values)):
            answer = self._from_album(track) or self._from_labels(track) or answer
        if not answer.usable:
            return TagChange(track, Action.KEEP, answer.reason, answer)
        if self._has_genres(answer.genres, track):
            return TagChange(track, Action.KEEP, IS_RIGHT)
        return TagChange(track, Action.WRITE, answer.reason, answer)

    def _wants_genre(self, track: Track) -> bool:
        if self._settings.replace or not self._tidy(track.genre.values):
            return True
        return self._is_overruled(track)

    def _is_overruled(self, track: Track) -> bool:
        """Whether it has a tag that genretui wrote, which the user's label has since denied."""
        labels = self._labels.get(track.artist) if track.artist in self._set_by_user else None
        if not labels or not self._was_written(track):
            return False
        answer, written = self._without_model(track), self._tidy(track.genre.values)
        return bool(answer and answer.usable) and not any(
            self._tree.within(label, genre) for label in labels for genre in written
        )

    def _has_genres(self, genres: tuple[str, ...], track: Track) -> bool:
        if track.genre.main or not track.genre.legacy:
            return track.genre.values in (genres, ("; ".join(genres),))
        # ID3v1 holds a number, and so no spelling.
        return list(map(genre_key, self._tidy(track.genre.values))) == list(map(genre_key, genres))

    def _without_model(self, track: Track) -> Answer | None:
        """An answer that needs no model. Tags that are to be replaced are no guide."""
        album = None if self._settings.replace else self._from_album(track)
        if not album and self._is_namesake(track):
            return Answer(reason=NAMESAKE)
        trusted = not self._settings.replace or track.artist in self._set_by_user
        return album or (self._from_labels(track) if trusted else None)

    def _is_namesake(self, track: Track) -> bool:
        ids = self._mbids.get(track.artist)
        return bool(track.mbid and ids and 2 * ids[track.mbid] <= ids.total())

    def _from_album(self, track: Track) -> Answer | None:
        genres = self._albums.get(_album_of(track), ()) if track.album else ()
        return self._from_user(tuple(genres), "the album's other tracks")

    def _from_labels(self, track: Track) -> Answer | None:
        if self._is_namesake(track):
            return None
        source = "your label" if track.artist in self._set_by_user else "the artist's other tracks"
        return self._from_user(self._labels.get(track.artist, ()), source)

    def _from_user_genres(self, genres: tuple[str, ...], source: str) -> Answer | None:
        if self.allowed:
            genres = _distinct(filter(None, map(self._listed, genres)))
        elif self._settings.level == "families":
            genres = _distinct(self._spelt(self._tree.family(genre) or genre) for genre in genres)
        genres = genres[: self._settings.count]
        return Answer(genres, 1.0, "labels", source, usable=True) if genres else None

    def _listed(self, genre: str) -> str | None:
        """The narrowest of the listed genres that holds this one."""
        holders = [name for name in self.allowed if self._tree.within(genre, name)]
        return max(holders, key=lambda name: len(self._tree.ancestors(name)), default=None)

    def _spelt(self, genre: str) -> str:
        return self._spellings.commonest(self._spellings.count(genre, 0))


def _album_of(track: Track) -> str:
    """On a compilation, only the same artist's tracks count."""
    return f"{track.artist}\0{artist_key(track.album)}"


def _distinct(genres: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(genres))
