"""Music folders: finding the audio files, reading those that changed, and storing what they say."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from genretui.core.credits import artists_of
from genretui.core.errors import InputError
from genretui.core.imports import ImportSummary
from genretui.core.limits import MAX_NAME_LENGTH
from genretui.core.names import artist_key, genre_key
from genretui.core.progress import OnProgress, Progress, ignore
from genretui.core.tracks import AUDIO_SUFFIXES, UNREAD_AUDIO_SUFFIXES, Track, stamp_of
from genretui.core.wording import counted
from genretui.importing.formats.folders import CLUTTER, PAGE_SUFFIX
from genretui.library.store import Library

_BATCH = 200
_SECONDS_A_FILE = 0.0003
_SAMPLE = 200
_NOTES_FOR_EACH_TRACK = 3  # An album may come with a few pages, such as sleeve notes.
_MOST_NAMED = 10


@dataclass
class Scan:
    """What is in some folders now, beside what the library holds."""

    paths: list[str] = field(default_factory=list)
    """Of every audio file."""
    read: list[Track] = field(default_factory=list)
    """Those that are new or have changed."""
    gone: list[str] = field(default_factory=list)
    passed_over: dict[str, str] = field(default_factory=dict)
    """Links, unreadable folders and other formats, each with its reason."""


@dataclass
class Labels:
    """What the tags give, for each artist whose labels should follow them."""

    own: dict[str, list[str]] = field(default_factory=dict)
    guessed: dict[str, list[str]] = field(default_factory=dict)


def is_music(path: Path) -> bool:
    """Whether it is an audio file or a folder of them. A stray MP3 among saved pages is neither."""
    if not path.is_dir():
        return path.suffix.lower() in AUDIO_SUFFIXES

    def kinds() -> Iterator[bool]:
        suffixes = AUDIO_SUFFIXES + UNREAD_AUDIO_SUFFIXES
        for _, folders, names in os.walk(path):
            folders[:] = sorted(name for name in folders if not CLUTTER.fullmatch(name))
            audio = {name for name in names if name.lower().endswith(suffixes)}
            for name in sorted(names):
                # Lyrics and a ripper's logs can far outnumber the tracks beside them.
                is_note = audio and name.lower().endswith(".txt")
                if name in audio or (PAGE_SUFFIX.search(name) and not is_note):
                    yield name in audio

    sample = Counter(islice(kinds(), _SAMPLE))
    return sample[True] > 0 and sample[False] <= _NOTES_FOR_EACH_TRACK * sample[True]


def scan_folders(
    library: Library,
    folders: Sequence[Path],
    *,
    allow_outside: bool = False,
    on_progress: OnProgress = ignore,
) -> Scan:
    """Changes nothing. A single audio file may stand for a folder."""
    roots = [os.path.realpath(folder) for folder in folders]
    scan = Scan()
    found = _AudioFinder(roots, scan, allow_outside).stamps
    stored = library.tracks.stamps()
    scan.paths = sorted(found)
    inside = tuple(map(_as_prefix, roots))
    scan.gone = [path for path in stored.keys() - found.keys() if path.startswith(inside)]
    changed = [(path, found[path]) for path in scan.paths if stored.get(path) != found[path]]
    if changed:
        from genretui.audio.reading import read_tracks
        from genretui.parallel.processes import map_batches

        batches = (changed[start : start + _BATCH] for start in range(0, len(changed), _BATCH))
        for tracks in map_batches(read_tracks, batches, seconds=len(changed) * _SECONDS_A_FILE):
            scan.read += tracks
            on_progress(Progress("Reading tags", len(scan.read), len(changed)))
    broken = {track.path: track.problem for track in scan.read if track.problem}
    if len(broken) == len(found):  # Perhaps a drive is not mounted, so no track is forgotten.
        where = " or ".join(map(str, folders))
        reasons = islice((broken | scan.passed_over).items(), _MOST_NAMED)
        raise InputError(
            f"There is no MP3, FLAC, M4A, Ogg, Opus, WAV, AIFF or WMA file to read in {where}."
            + "".join(f"\n{path}: {reason}" for path, reason in reasons)
        )
    return scan


def store_scan(library: Library, scan: Scan, *, relabel: bool = False) -> ImportSummary:
    added = changed = 0
    if scan.read or scan.gone or relabel:
        with library.transaction():
            read = with_artists(library, scan.read)
            library.tracks.forget(scan.gone)
            description = f"Read {counted(len(read), 'audio file(s)')}."
            added, changed = add_artists(library, read, description, relabel=relabel)
            library.tracks.store(read)
    return _summary(library, scan, added, changed)


def add_artists(
    library: Library, tracks: Sequence[Track], description: str, *, relabel: bool = False
) -> tuple[int, int]:
    """Stores the artists and labels of new tracks, and counts those added and those changed.

    If there are some, the rest of the transaction is an edit. If not, it is none, so that a second
    look at a folder does not come between the user and an undo.
    """
    paths = {track.path for track in tracks}
    others = [track for track in library.tracks.all() if track.path not in paths]
    added = {track.artist for track in tracks}.difference(["", *library.artists.names()])
    # Only new artists get guesses, so that one that was renewed or cleared stays so.
    labels = labels_from_tags(
        library,
        [*others, *tracks],
        library.tracks.was_written(),
        guesses_for=added,
        relabel=relabel,
    )
    if added or labels.own:
        with library.undoable(description, bulk=len(tracks) > _BATCH):
            for name in sorted(added):
                library.artists.insert(name)
            store_labels(library, labels)
    return len(added), len(labels.own.keys() - added)


def labels_from_tags(
    library: Library,
    tracks: Iterable[Track],
    was_written: Callable[[Track], bool],
    *,
    guesses_for: Container[str],
    relabel: bool = False,
) -> Labels:
    """Labels follow the tags until the user sets them. Tags that genretui wrote are guesses."""
    from genretui.importing.formats.tracks import genres_by_artist

    cells: dict[bool, defaultdict[str, Counter[tuple[str, ...]]]] = {
        is_guess: defaultdict(Counter) for is_guess in (False, True)
    }
    for track in tracks:
        if track.artist:
            cells[was_written(track)][track.artist][track.genre.values] += 1
    spelt = [genre.name for genre in library.genres.all()]
    tree = library.genres.tree()
    given, guessed = (genres_by_artist(cells[guess], spelt, tree) for guess in (False, True))
    stored = {artist.name: artist.genres for artist in library.artists.all()}
    last_given = library.tracks.tag_labels()
    labels = Labels()
    for name in given.keys() | guessed.keys():
        own, wanted = stored.get(name, ()), given.get(name, [])
        follows = is_from_tags(own, last_given.get(name, ())) or (relabel and wanted)
        if follows and not is_from_tags(own, wanted):
            labels.own[name] = wanted
        if name in guesses_for and guessed.get(name) and not labels.own.get(name, own):
            labels.guessed[name] = guessed[name]
    return labels


def is_from_tags(labels: Sequence[str], given: Sequence[str] | None) -> bool:
    """Whether an artist's labels are still what its tags gave."""
    return given is not None and list(map(genre_key, labels)) == list(map(genre_key, given))


def store_labels(library: Library, labels: Labels) -> None:
    with library.transaction():
        label_ids = {}
        for name in sorted(labels.own.keys() | labels.guessed.keys()):
            artist_id = library.artists.id_of(name)
            own, guessed = (
                tuple(dict.fromkeys(map(library.genres.ensure, genres.get(name, ()))))
                for genres in (labels.own, labels.guessed)
            )
            label_ids[artist_id] = own, guessed
            if name in labels.own:
                library.tracks.set_tag_labels(artist_id, labels.own[name])
        library.artists.set_label_ids(label_ids)


class _AudioFinder:
    """Finds the audio files, by their real paths. A link is followed only if it stays inside."""

    def __init__(self, roots: list[str], scan: Scan, allow_outside: bool) -> None:
        self.stamps: dict[str, str] = {}
        self._inside = ("",) if allow_outside else tuple(map(_as_prefix, roots))
        self._passed_over = scan.passed_over
        self._waiting = list(roots)
        seen = set()
        for root in roots:
            if not os.path.exists(root):  # noqa: PTH110 (Path.exists raises on a long name)
                raise InputError(f"There is no folder {root}.")
        while self._waiting:
            if (path := self._waiting.pop()) not in seen:
                seen.add(path)
                self._visit(path)

    def _visit(self, path: str) -> None:
        try:
            if Path(path).is_file():
                self._add(path)
                return
            with os.scandir(path) as items:
                for item in items:
                    if CLUTTER.fullmatch(item.name):
                        continue
                    if item.is_symlink():
                        self._follow(item.path)
                    elif item.is_dir():
                        self._waiting.append(item.path)
                    elif item.is_file():
                        self._add(item.path)
        except OSError as error:
            self._passed_over[path] = str(error.strerror).lower()

    def _add(self, path: str) -> None:
        name = path.lower()
        if name.endswith(AUDIO_SUFFIXES):
            try:
                self.stamps[path] = stamp_of(os.stat(path))  # noqa: PTH116 (a Path is slow)
            except OSError as error:
                self._passed_over[path] = str(error.strerror).lower()
        elif name.endswith(UNREAD_AUDIO_SUFFIXES):
            self._passed_over[path] = "genretui does not read this format"

    def _follow(self, link: str) -> None:
        real = os.path.realpath(link)
        if not (link.lower().endswith(AUDIO_SUFFIXES) or os.path.isdir(real)):  # noqa: PTH112
            return
        if _as_prefix(real).startswith(self._inside):
            self._waiting.append(real)
        else:
            self._passed_over[link] = "a link that leads out of the folder (see --allow-outside)"


def _as_prefix(folder: str) -> str:
    return folder.rstrip(os.sep) + os.sep


def with_artists(library: Library, tracks: Sequence[Track]) -> list[Track]:
    """Each artist is in the library's spelling, or else the commonest."""
    known = library.artists.names()
    credits = Counter(track.credit for track in tracks)
    artists = artists_of(credits, known) | library.tracks.artists_by_credit()
    uses: Counter[str] = Counter()
    for credit, count in credits.items():
        uses[artists.get(credit, "")] += count
    ranked = sorted(uses, key=lambda name: (uses[name], name != name.lower(), name != name.upper()))
    spelt = {artist_key(name): name for name in (*ranked, *known) if len(name) <= MAX_NAME_LENGTH}
    names = {credit: spelt.get(artist_key(artists.get(credit, "")), "") for credit in credits}
    return [Track(*track[:-1], names[track.credit]) for track in tracks]


def _summary(library: Library, scan: Scan, added: int, changed: int) -> ImportSummary:
    present = set(scan.paths)
    left = [track for track in library.tracks.without_artist() if track.path in present]
    problems = {track.path: track.problem for track in left if track.problem} | scan.passed_over
    notes = [
        f"Found {counted(len(present), 'audio file(s)')}, "
        f"of which {len(scan.read):,} new or changed."
    ]
    if scan.gone:
        notes.append(f"Forgot {counted(len(scan.gone), 'file(s)')} no longer there.")
    notes += [f"Skipped {path}: {problems[path]}." for path in sorted(problems)[:_MOST_NAMED]]
    if len(problems) > _MOST_NAMED:
        notes.append(f"`genretui tag` names the other {len(problems) - _MOST_NAMED:,}.")
    skipped = {
        "track(s) with a placeholder or no artist": sum(not track.problem for track in left),
        "file(s) that cannot be read": len(problems),
    }
    return ImportSummary(
        artists_added=added,
        artists_changed=changed,
        skipped={what: count for what, count in skipped.items() if count},
        notes=tuple(notes),
    )
