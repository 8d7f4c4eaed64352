"""WAV and AIFF, which are lists of chunks: a name, a size, and data padded to an even length.

Their tags are in an ID3 chunk, or in older text chunks that mutagen does not read.
"""

import os
from collections.abc import Iterator
from typing import BinaryIO, Literal, NamedTuple

from genretui.audio import id3
from genretui.core.errors import AudioError
from genretui.core.tracks import GenreFields

Splice = tuple[int, int, bytes]
"""The start and end of some of a file's bytes, and what replaces them."""
_Order = Literal["little", "big"]

_FIRST_CHUNK = 12
_LONGEST_TEXT = 4096
_TEXTS = {
    b"IART": "artist",
    b"IPRD": "album",
    b"INAM": "title",
    b"IGNR": "genre",
    b"AUTH": "artist",
    b"NAME": "title",
}


class _Chunk(NamedTuple):
    name: bytes
    start: int
    size: int

    @property
    def end(self) -> int:
        return self.start + 8 + self.size + self.size % 2


def read_texts(file: BinaryIO) -> dict[str, str]:
    chunks = _layout(file)[2]
    texts = {}
    for chunk in chunks + _info_list(file, chunks)[1]:
        if chunk.name in _TEXTS:
            file.seek(chunk.start + 8)
            data = file.read(min(chunk.size, _LONGEST_TEXT)).split(b"\0")[0]
            try:
                texts[_TEXTS[chunk.name]] = data.decode()
            except UnicodeDecodeError:  # Windows writes its own code page.
                texts[_TEXTS[chunk.name]] = data.decode("cp1252", "replace")
    return texts


def has_info_list(file: BinaryIO) -> bool:
    return _info_list(file, _layout(file)[2])[0] is not None


def genre_splices(file: BinaryIO, genre: GenreFields) -> list[Splice]:
    order, end, chunks = _layout(file)
    length = file.seek(0, os.SEEK_END)
    last = chunks[-1]
    if last.end not in (end, end + 1) or last.start + 8 + last.size > length:
        raise AudioError("its header gives a wrong length")
    splices: list[Splice] = []
    info, texts = _info_list(file, chunks)
    if info:
        old = next((text for text in texts if text.name == b"IGNR"), None)
        new = b"".join(_chunk(b"IGNR", text.encode() + b"\0", order) for text in genre.legacy)
        start, stop = (old.start, old.end) if old else (info.start + 12, info.start + 12)
        size = info.size + len(new) - (stop - start)
        splices += [(info.start + 4, info.start + 8, size.to_bytes(4, order)), (start, stop, new)]
    if old := next((chunk for chunk in chunks if chunk.name.lower() == b"id3 "), None):
        file.seek(old.start + 8)
        tag = id3.with_genres(file.read(old.size), genre.main, {})
        splices.append((old.start, min(old.end, length), tag and _chunk(old.name, tag, order)))
    elif tag := id3.with_genres(b"", genre.main, {}):
        new = _chunk(b"id3 " if order == "little" else b"ID3 ", tag, order)
        splices.append((end, end, bytes(last.end - end) + new))  # The last may lack its padding.
    size = end - 8 + sum(len(new) - (stop - start) for start, stop, new in splices)
    return sorted([(4, 8, size.to_bytes(4, order)), *splices])


def _layout(file: BinaryIO) -> tuple[_Order, int, list[_Chunk]]:
    """The byte order, where the last chunk should end, and the chunks."""
    file.seek(0)
    order: _Order = "little" if file.read(4) == b"RIFF" else "big"
    end = 8 + int.from_bytes(file.read(4), order)
    return order, end, list(_chunks(file, _FIRST_CHUNK, end, order))


def _chunks(file: BinaryIO, start: int, end: int, order: _Order) -> Iterator[_Chunk]:
    while start + 8 <= end:
        file.seek(start)
        header = file.read(8)
        if len(header) < 8 or not header[0]:
            return
        chunk = _Chunk(header[:4], start, int.from_bytes(header[4:], order))
        yield chunk
        start = chunk.end


def _info_list(file: BinaryIO, chunks: list[_Chunk]) -> tuple[_Chunk | None, list[_Chunk]]:
    """A WAV's list of texts, and the chunks inside it."""
    for chunk in chunks:
        file.seek(chunk.start + 8)
        if chunk.name == b"LIST" and file.read(4) == b"INFO":
            return chunk, list(_chunks(file, chunk.start + 12, chunk.end, "little"))
    return None, []


def _chunk(name: bytes, data: bytes, order: _Order) -> bytes:
    return name + len(data).to_bytes(4, order) + data + bytes(len(data) % 2)
