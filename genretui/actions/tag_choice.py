"""Which genres each track should get: from its album, its artist's labels, or the model."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache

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
_SOURCES = {"labels": "like your other artists", "built-in": "its pages", "stated": "stated"}


class Chooser:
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
        was_written = library.tracks.was_written()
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

    def open_questions(self) -> list[str]:
        """The artists for which the model must answer."""
        wanting = (track for track in self._tracks if track.artist and self._wants_genre(track))
        return sorted({track.artist for track in wanting if not self._settled(track)})

    def changes(self, answers: Mapping[str, Answer]) -> list[TagChange]:
        """`answers` has one for each open question."""
        return [self._change(track, answers) for track in self._tracks]

    def answer_from(self, found: Classification) -> Answer:
        """The model's answer, at the level that was asked for and in the user's spelling."""
        settings = self._settings
        if not found.predicted or found.confidence is None:
            return Answer(reason=NOT_LISTED if self.allowed and found.family else NO_ANSWER)
        chances = dict.fromkeys(found.predicted, found.confidence)
        if not self.allowed:
            chances = {}
            for genre, chance in self._at_level(found):
                chances.setdefault(self._spelt(genre), chance)
        sure = [genre for genre, chance in chances.items() if chance >= settings.min_confidence]
        genres = tuple(sure[: settings.count or 1])
        if not genres:
            best = max(chances, key=chances.__getitem__)
            return Answer((best,), chances[best], found.basis, IN_DOUBT)
        confidence = min(chances[genre] for genre in genres)
        return Answer(genres, confidence, found.basis, _SOURCES[str(found.basis)], usable=True)

    def _at_level(self, found: Classification) -> list[tuple[str, float]]:
        """Genres in the order of preference. Where one is in doubt, a broader one may do."""
        predicted = [(found.predicted[0], found.confidence or 0)]
        family = [(found.family, found.family_confidence or 0)] if found.family else []
        styles = list(zip(found.styles, found.style_confidences, strict=True))
        if self._settings.level == "families":
            return family or predicted
        if found.family and not self._tree.within(found.predicted[0], found.family):
            return predicted  # The user's labels overrule the built-in model.
        if self._settings.level == "styles":
            return styles + predicted + family
        is_sure = predicted[0][1] >= self._settings.min_confidence
        return predicted + ([] if is_sure else family) + styles

    def _change(self, track: Track, answers: Mapping[str, Answer]) -> TagChange:
        if track.problem:
            return TagChange(track, Action.SKIP, track.problem)
        if not self._wants_genre(track):
            return TagChange(track, Action.KEEP, HAS_GENRE)
        if not track.artist:
            return TagChange(track, Action.KEEP, NO_ARTIST)
        answer = self._settled(track) or answers[track.artist]
        if not (answer.usable or self._tidy(track.genre.values)):
            answer = self._from_album(track) or self._from_labels(track) or answer
        if not answer.usable:
            return TagChange(track, Action.KEEP, answer.reason, answer)
        if self._is_written(answer.genres, track):
            return TagChange(track, Action.KEEP, IS_RIGHT)
        return TagChange(track, Action.WRITE, answer.reason, answer)

    def _wants_genre(self, track: Track) -> bool:
        return self._settings.replace or not self._tidy(track.genre.values)

    def _is_written(self, genres: tuple[str, ...], track: Track) -> bool:
        if track.genre.main or not track.genre.legacy:
            return track.genre.values in (genres, ("; ".join(genres),))
        # ID3v1 holds a number, and so no spelling.
        return list(map(genre_key, self._tidy(track.genre.values))) == list(map(genre_key, genres))

    def _settled(self, track: Track) -> Answer | None:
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
