"""Changing the genre in an ID3 tag, and no other byte.

mutagen would save the whole tag anew. That turns version 2.2 into 2.3, drops frames that it
cannot parse, and rewrites the ID3v1 tag.
"""

import os
from collections.abc import Mapping, Sequence
from typing import BinaryIO

from genretui.core.errors import AudioError

V1_SIZE = 128
NO_V1_GENRE = 255
_HEADER = 10
_UNSYNCHRONISED, _EXTENDED, _FOOTER = 0x80, 0x40, 0x10
_V1_TEXTS = {
    "title": slice(3, 33),
    "artist": slice(33, 63),
    "album": slice(63, 93),
    "year": slice(93, 97),
    "comment": slice(97, 127),
}
_V1_FRAMES = {"title": b"TIT2", "artist": b"TPE1", "album": b"TALB", "year": b"TYER"}


def size_at_start(file: BinaryIO) -> int:
    """The length of the ID3v2 tag that opens the file, or 0."""
    file.seek(0)
    header = file.read(_HEADER)
    if len(header) < _HEADER or not header.startswith(b"ID3"):
        return 0
    return _HEADER + _number(header[6:], 7) + (_HEADER if _has_footer(header) else 0)


def read_v1(file: BinaryIO) -> dict[str, str]:
    """The fields that are set in the ID3v1 tag that ends the file."""
    file.seek(max(0, file.seek(0, os.SEEK_END) - V1_SIZE))
    tag = file.read()
    if len(tag) < V1_SIZE or not tag.startswith(b"TAG") or tag.startswith(b"TAGEX\xd0"):
        return {}
    fields = {k: tag[at].split(b"\0")[0].decode("latin-1").strip() for k, at in _V1_TEXTS.items()}
    fields["track"] = str(tag[126]) if tag[126] and not tag[125] else ""
    fields["genre"] = "" if tag[127] == NO_V1_GENRE else str(tag[127])
    return {name: text for name, text in fields.items() if text}


def with_genres(tag: bytes, genres: Sequence[str], v1: Mapping[str, str]) -> bytes:
    """An ID3v2 tag with its genre replaced. Empty bytes stand for no tag.

    A new tag is version 2.3, which everything reads. It repeats the ID3v1 fields, since players
    ignore those once there is a newer tag. It goes again when its genre does.
    """
    blank = _new_tag(v1)
    changed = _replaced(tag or blank, genres)
    return b"" if changed == blank else changed


def _replaced(tag: bytes, genres: Sequence[str]) -> bytes:
    version, flags = tag[3], tag[5]
    if not tag.startswith(b"ID3") or version not in (2, 3, 4):
        raise AudioError("its ID3 tag is of an unknown version")
    end = _HEADER + _number(tag[6:10], 7)
    body, after = tag[_HEADER:end], tag[end + (_HEADER if _has_footer(tag) else 0) :]
    if flags & _UNSYNCHRONISED and version < 4:
        body, flags = body.replace(b"\xff\0", b"\xff"), flags & ~_UNSYNCHRONISED
    if flags & _EXTENDED:
        flags &= ~_EXTENDED  # It holds a checksum and sizes, which would no longer be true.
        if not body[:4].isalnum():  # Some taggers set the flag, and write no such header.
            body = body[_number(body[:4], 7) if version == 4 else 4 + _number(body[:4], 8) :]
    frames, rest = _split(body, version, 7 if version == 4 else 8)
    if version == 4 and rest.strip(b"\0"):  # iTunes once wrote sizes as version 2.3 does.
        frames, rest = min((frames, rest), _split(body, 4, 8), key=lambda split: len(split[1]))
    names = (b"TCO",) if version == 2 else (b"TCON", b"TCO\0")
    place = next((n for n, frame in enumerate(frames) if frame.startswith(names)), 0)
    frames = [frame for frame in frames if not frame.startswith(names)]
    if genres:
        frames.insert(place, _frame(names[0], _encoded(genres, version), version))
    body = b"".join(frames) + rest
    header = tag[:5] + bytes([flags]) + _bytes(len(body), 7)
    return header + body + (b"3DI" + header[3:] if _has_footer(tag) else b"") + after


def _split(body: bytes, version: int, bits: int) -> tuple[list[bytes], bytes]:
    """The frames, and the padding or whatever else follows them."""
    width, header = (3, 6) if version == 2 else (4, 10)
    frames, start = [], 0
    while body[start : start + width].strip(b"\0"):
        end = start + header + _number(body[start + width : start + 2 * width], bits)
        if end > len(body):
            break
        frames.append(body[start:end])
        start = end
    return frames, body[start:]


def _new_tag(v1: Mapping[str, str]) -> bytes:
    names = {**_V1_FRAMES, "track": b"TRCK"}
    body = b"".join(_frame(names[k], _encoded([v1[k]], 3), 3) for k in names if k in v1)
    if "comment" in v1:
        body += _frame(b"COMM", b"\0eng\0" + v1["comment"].encode("latin-1"), 3)
    return b"ID3\3\0\0" + _bytes(len(body), 7) + body


def _frame(name: bytes, data: bytes, version: int) -> bytes:
    if version == 2:
        return name + len(data).to_bytes(3) + data
    return name + _bytes(len(data), 7 if version == 4 else 8) + b"\0\0" + data


def _encoded(values: Sequence[str], version: int) -> bytes:
    """A byte that names the encoding, then the values."""
    text = "\0".join(values) or "\0"
    if text.isascii():
        return b"\0" + text.encode()
    if version == 4:
        return b"\3" + text.encode()
    return b"\1" + b"\0\0".join(value.encode("utf-16") for value in values)


def _has_footer(header: bytes) -> bool:
    return header[3] == 4 and bool(header[5] & _FOOTER)


def _number(data: bytes, bits: int) -> int:
    """Most sizes use seven bits of each byte, so that none looks like the start of sound."""
    number = 0
    for byte in data:
        number = (number << bits) | (byte % 2**bits)
    return number


def _bytes(number: int, bits: int) -> bytes:
    return bytes((number >> (bits * place)) % 2**bits for place in (3, 2, 1, 0))
