"""Writing a file's genre: change a copy, check it, and swap it in.

The file itself is only ever read, so a kill or a full disk leaves it whole, old or new.
"""

import hashlib
import os
import shutil
import stat
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from io import BufferedIOBase
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, cast

from mutagen.aiff import AIFF
from mutagen.asf import ASF
from mutagen.flac import FLAC
from mutagen.id3 import TCON
from mutagen.mp3 import MP3
from mutagen.mp4 import MP4
from mutagen.wave import WAVE

from genretui.audio import chunks, id3, resaving, vorbis
from genretui.audio.reading import is_genre, items_of, load, plain_errors, tags_of
from genretui.core.errors import AudioError
from genretui.core.names import genre_key
from genretui.core.tracks import GenreFields, stamp_of

CHANGED = "it has changed since it was read"
_DRAFT = ".genretui-{}.tagging"
_BLOCK = 1 << 20
_V1_NUMBERS = {genre_key(name): str(number) for number, name in enumerate(TCON.GENRES)}


class GenreChange(NamedTuple):
    old: GenreFields
    new: GenreFields
    digest: str
    """Of the whole new file."""


def write_genre(
    path: Path,
    genre: Sequence[str] | GenreFields,
    *,
    stamp: str | None = None,
    keep_time: bool = False,
    before_swap: Callable[[GenreChange], object] = lambda _: None,
) -> GenreChange:
    """Write genre names, or put back stored fields. With `stamp`, only if the file still has it.

    `before_swap` can record the change while it is certain but not yet made.
    """
    draft = path.with_name(_DRAFT.format(os.urandom(6).hex()))
    try:
        with plain_errors():
            status = path.lstat()
            if reason := why_unwritable(path):
                raise AudioError(reason)
            if stamp not in (None, stamp_of(status)):
                raise AudioError(CHANGED)
            with path.open("rb") as file, open(draft, "x+b", opener=_private) as copy:
                change = _write_copy(file, copy, genre)
                _copy_attributes(file, copy, status)
                os.fsync(copy.fileno())
            if keep_time:
                os.utime(draft, ns=(status.st_atime_ns, status.st_mtime_ns))
        before_swap(change)
        with plain_errors():
            if stamp_of(path.lstat()) != stamp_of(status):
                raise AudioError(CHANGED)
            draft.replace(path)
        return change
    finally:
        with suppress(OSError):
            draft.unlink()


def why_unwritable(path: Path) -> str:
    """Why the file should not be written, if it should not."""
    try:
        status = path.lstat()
    except OSError:
        return "not found"
    if not stat.S_ISREG(status.st_mode):
        return "it is a link"
    if status.st_nlink > 1:
        return "it has other hard links"
    if not (status.st_mode & 0o222 and os.access(path, os.W_OK)):
        return "it is read-only"
    return "" if os.access(path.parent, os.W_OK) else "its folder is read-only"


def digest_of(path: Path) -> str:
    with plain_errors(), path.open("rb") as file:
        return _digest(file)


def remove_drafts(folders: Iterable[Path]) -> None:
    """Delete the copies that a killed run left behind."""
    for folder in folders:
        for draft in folder.glob(_DRAFT.format("?" * 12)):
            with suppress(OSError):
                draft.unlink()


def _write_copy(file: BinaryIO, copy: BinaryIO, genre: Sequence[str] | GenreFields) -> GenreChange:
    audio = load(file)
    before = tags_of(audio, file)
    new = genre if isinstance(genre, GenreFields) else _fields(audio, file, before.genre, genre)
    if isinstance(audio, MP3):
        _splice(file, copy, _mp3_splices(file, before.genre, new))
    elif isinstance(audio, WAVE | AIFF):
        _splice(file, copy, chunks.genre_splices(file, new))
    elif isinstance(audio, FLAC):
        _splice(file, copy, vorbis.flac_splices(file, new.main))
    else:
        _splice(file, copy, [])
        if isinstance(audio, MP4 | ASF):
            resaving.change_genres(copy, new.main)
        else:
            vorbis.change_ogg(copy, new.main)
    copy.flush()
    written = load(copy)
    after = tags_of(written, copy)
    is_same = before._replace(genre=after.genre) == after and _is_intact(audio, written)
    if not is_same or after.genre.values != new.values:
        raise AudioError("its tags cannot be saved without changing more than the genre")
    return GenreChange(before.genre, after.genre, _digest(copy))


def _fields(audio: Any, file: BinaryIO, old: GenreFields, genres: Sequence[str]) -> GenreFields:
    """Separate values where the tag allows them."""
    joined = ("; ".join(genres),)
    if not isinstance(audio, MP3 | WAVE | AIFF):
        return GenreFields(tuple(genres))
    main = tuple(genres) if audio.tags is not None and audio.tags.version >= (2, 4) else joined
    if isinstance(audio, WAVE) and chunks.has_info_list(file):
        return GenreFields(main, joined)  # Some players read one tag, and some the other.
    number = _V1_NUMBERS.get(genre_key(joined[0]))
    if isinstance(audio, MP3) and audio.tags is None and number and id3.read_v1(file):
        return GenreFields((), (number,))
    return GenreFields(main, old.legacy)


def _mp3_splices(file: BinaryIO, old: GenreFields, new: GenreFields) -> list[chunks.Splice]:
    size, v1 = id3.size_at_start(file), id3.read_v1(file)
    file.seek(0)
    splices = [(0, size, id3.with_genres(file.read(size), new.main, v1))]
    if v1 and not new.main and new.legacy != old.legacy:
        end = file.seek(0, os.SEEK_END)
        splices.append((end - 1, end, bytes(map(int, new.legacy or [id3.NO_V1_GENRE]))))
    return splices


def _splice(file: BinaryIO, copy: BinaryIO, splices: list[chunks.Splice]) -> None:
    file.seek(0)
    for start, end, new in splices:
        while block := file.read(min(_BLOCK, start - file.tell())):
            copy.write(block)
        copy.write(new)
        file.seek(end)
    shutil.copyfileobj(file, copy, _BLOCK)


def _is_intact(old: Any, new: Any) -> bool:
    """Whether the stream, the pictures and the other tags read back the same."""

    def stream(audio: Any) -> list[object]:
        return [getattr(audio.info, name, None) for name in ("length", "sample_rate", "channels")]

    def others(audio: Any) -> list[tuple[str, str]]:
        values = ((key, value) for key, values in items_of(audio) for value in values)
        return sorted((key, repr(value)) for key, value in values if not is_genre(key))

    return (
        stream(old) == stream(new)
        and getattr(old, "pictures", None) == getattr(new, "pictures", None)
        # An MP3's ID3v1 fields are repeated in a new tag, and go with it.
        and (old.tags is None or new.tags is None or others(old) == others(new))
    )


def _copy_attributes(file: BinaryIO, copy: BinaryIO, status: os.stat_result) -> None:
    """The owner, the permissions, and extended attributes, which include access lists."""
    if sys.platform == "win32":
        return
    source, target = file.fileno(), copy.fileno()
    made = os.fstat(target)
    if (made.st_uid, made.st_gid) != (status.st_uid, status.st_gid):
        try:
            os.fchown(target, status.st_uid, status.st_gid)
        except PermissionError as error:
            raise AudioError("it belongs to another user or group") from error
    if sys.platform == "darwin":
        import ctypes

        access_list, attributes = 1, 4
        if ctypes.CDLL(None).fcopyfile(source, target, None, access_list | attributes):
            raise AudioError("its extended attributes cannot be copied")
    elif sys.platform == "linux":
        wanted, inherited = _attributes(source), _attributes(target)
        for name in inherited.keys() - wanted.keys():
            os.removexattr(target, name)
        for name, value in wanted.items() - inherited.items():
            os.setxattr(target, name, value)
    if os.fstat(target).st_mode != status.st_mode:  # Some disks refuse any change of mode.
        os.fchmod(target, stat.S_IMODE(status.st_mode))


def _attributes(descriptor: int) -> dict[str, bytes]:
    try:
        names = os.listxattr(descriptor)
    except OSError:  # The disk has none.
        return {}
    return {name: os.getxattr(descriptor, name) for name in names}


def _private(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)


def _digest(file: BinaryIO) -> str:
    file.seek(0)
    return hashlib.file_digest(cast(BufferedIOBase, file), "sha256").hexdigest()[:32]
