"""Changing the genre of an M4A or a WMA, whose tags mutagen saves anew."""

import os
import zlib
from collections.abc import Iterator, Sequence
from typing import Any, BinaryIO

from mutagen.mp4 import MP4

from genretui.audio.reading import is_genre, items_of, load
from genretui.core.errors import AudioError

_BLOCK = 1 << 20
_NEW_PADDING = 1024
_ASF_FIRST_OBJECT = 30
_ASF_FILE_PROPERTIES = bytes.fromhex("a1dcab8c47a9cf118ee400c00c205365")


def change_genres(file: BinaryIO, genres: Sequence[str]) -> None:
    """In place. The sound is checked, since a wrong size could lead mutagen into it."""
    length = file.seek(0, os.SEEK_END)
    audio = load(file)
    is_mp4 = isinstance(audio, MP4)
    sound = _sound_checksum(file, is_mp4)
    for key in {key for key, _ in items_of(audio) if is_genre(key)}:
        del audio[key]
    if genres:
        audio["©gen" if is_mp4 else "WM/Genre"] = list(genres)

    def padding(room: Any) -> int:
        return int(room.padding) if 0 <= room.padding <= length else _NEW_PADDING

    file.seek(0)
    audio.save(file, padding=padding)
    if _sound_checksum(file, is_mp4) != sound:
        raise AudioError("its header gives a wrong length")
    growth = file.seek(0, os.SEEK_END) - length
    if growth and not is_mp4:
        _correct_stated_size(file, growth)
    elif growth and any(name == b"moof" for name, _, _ in _atoms(file)):
        # mutagen moves the sound of such a file without correcting every fragment's offset.
        raise AudioError("it is a fragmented MP4 with no room for the tag")


def _sound_checksum(file: BinaryIO, is_mp4: bool) -> int:
    """Of an MP4's media atoms, or of all that follows a WMA's header."""
    if is_mp4:
        spans = [(start, end) for name, start, end in _atoms(file) if name == b"mdat"]
    else:
        file.seek(16)
        spans = [(int.from_bytes(file.read(8), "little"), file.seek(0, os.SEEK_END))]
    checksum = 0
    for start, end in spans:
        file.seek(start)
        while block := file.read(max(0, min(_BLOCK, end - file.tell()))):
            checksum = zlib.crc32(block, checksum)
    return checksum


def _atoms(file: BinaryIO) -> Iterator[tuple[bytes, int, int]]:
    """An MP4's outermost parts: each one's name, start and end."""
    start, length = 0, file.seek(0, os.SEEK_END)
    while start + 8 <= length:
        file.seek(start)
        header = file.read(16)
        size = int.from_bytes(header[:4])
        size = {0: length - start, 1: int.from_bytes(header[8:])}.get(size, size)
        yield header[4:8], start, start + size
        start += max(size, 8)


def _correct_stated_size(file: BinaryIO, growth: int) -> None:
    """A WMA states its own size, and players that find it wrong estimate the duration."""
    start = file.seek(_ASF_FIRST_OBJECT)
    while not (header := file.read(48)).startswith(_ASF_FILE_PROPERTIES):
        if not (size := int.from_bytes(header[16:24], "little")):
            return
        start = file.seek(start + size)
    if stated := int.from_bytes(header[40:], "little"):
        file.seek(start + 40)
        file.write((stated + growth).to_bytes(8, "little"))
