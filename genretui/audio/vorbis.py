"""Changing the genre in the Vorbis comments of FLAC, Ogg Vorbis and Opus.

The other comments are copied as bytes. mutagen would garble those that are not valid UTF-8.
"""

from collections.abc import Sequence
from typing import BinaryIO

from mutagen.ogg import OggPage

from genretui.audio import id3
from genretui.audio.chunks import Splice
from genretui.core.errors import AudioError

_COMMENT_BLOCK = 4
_LAST_BLOCK = 0x80


def flac_splices(file: BinaryIO, genres: Sequence[str]) -> list[Splice]:
    start = id3.size_at_start(file) + len(b"fLaC")
    while True:
        file.seek(start)
        kind, size = file.read(1)[0], int.from_bytes(file.read(3))
        if kind & ~_LAST_BLOCK == _COMMENT_BLOCK:
            block = _with_genres(file.read(size), 0, genres)
            return [(start + 1, start + 4 + size, len(block).to_bytes(3) + block)]
        if kind & _LAST_BLOCK:
            raise AudioError("it has no block for tags")
        start += 4 + size


def change_ogg(file: BinaryIO, genres: Sequence[str]) -> None:
    """In place. The comments are the stream's second packet, and start a page."""
    file.seek(0)
    serial = OggPage(file).serial
    pages: list[OggPage] = []
    while not (pages and (pages[-1].complete or len(pages[-1].packets) > 1)):
        if (page := OggPage(file)).serial == serial:
            pages.append(page)
    comments, *others = OggPage.to_packets(pages)
    signature = b"OpusTags" if comments.startswith(b"OpusTags") else b"\3vorbis"
    packets = [_with_genres(comments, len(signature), genres), *others]
    OggPage.replace(file, pages, OggPage.from_packets(packets, pages[0].sequence))


def _with_genres(data: bytes, start: int, genres: Sequence[str]) -> bytes:
    """From `start` come the encoder's name, a count and the comments, each after its length."""

    def number(at: int) -> int:
        if at + 4 > len(data):
            raise AudioError("its tags are cut short")
        return int.from_bytes(data[at : at + 4], "little")

    count_at = start + 4 + number(start)
    comments, at = [], count_at + 4
    for _ in range(number(count_at)):
        comments.append(data[at + 4 : at + 4 + number(at)])
        at += 4 + number(at)
    places = [n for n, comment in enumerate(comments) if comment[:6].upper() == b"GENRE="]
    place, key = (places[0], comments[places[0]][:6]) if places else (len(comments), b"GENRE=")
    comments = [comment for n, comment in enumerate(comments) if n not in places]
    comments[place:place] = [key + genre.encode() for genre in genres]
    listed = b"".join(len(comment).to_bytes(4, "little") + comment for comment in comments)
    return data[:count_at] + len(comments).to_bytes(4, "little") + listed + data[at:]
