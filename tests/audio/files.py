"""Tiny audio files, built byte by byte, so that most tests need no encoder."""

import struct
from uuid import UUID

import mutagen
from mutagen import id3
from mutagen.asf import ASFByteArrayAttribute
from mutagen.flac import Picture
from mutagen.mp4 import MP4Cover
from mutagen.ogg import OggPage

FORMATS = ("mp3", "flac", "m4a", "ogg", "opus", "wav", "aiff", "wma")
SOUND = bytes(range(1, 201)) * 2
COVER = b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 30
MP3_FRAMES = (b"\xff\xfb\x90\x00" + SOUND + bytes(13)) * 5
# By field: ID3, Vorbis, MP4 and WMA.
_KEYS = {
    "artist": ("TPE1", "ARTIST", "©ART", "Author"),
    "album_artist": ("TPE2", "ALBUMARTIST", "aART", "WM/AlbumArtist"),
    "album": ("TALB", "ALBUM", "©alb", "WM/AlbumTitle"),
    "title": ("TIT2", "TITLE", "©nam", "Title"),
    "genre": ("TCON", "GENRE", "©gen", "WM/Genre"),
    "compilation": ("TCMP", "COMPILATION", "cpil", "WM/IsCompilation"),
    "mbid": (
        "TXXX",
        "MUSICBRAINZ_ARTISTID",
        "----:com.apple.iTunes:MusicBrainz Artist Id",
        "MusicBrainz/Artist Id",
    ),
}


def make(path, *, version=4, cover=False, **fields):
    """A file of the format that its name says, tagged by mutagen. A value may be a list."""
    kind = path.suffix[1:].lower()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(_BLANKS[kind]())
    audio = mutagen.File(path)
    if audio.tags is None:
        audio.add_tags()
    for field, value in fields.items():
        values = value if isinstance(value, list) else [value]
        frame, comment, atom, attribute = _KEYS[field]
        if kind == "m4a":
            audio[atom] = {"compilation": True, "mbid": [v.encode() for v in values]}.get(
                field, values
            )
        elif isinstance(audio.tags, id3.ID3):
            extra = {"desc": "MusicBrainz Artist Id"} if field == "mbid" else {}
            audio.tags.add(id3.Frames[frame](encoding=3, text=values, **extra))
        else:
            audio[attribute if kind == "wma" else comment] = values
    if cover:
        _add_cover(audio, kind)
    audio.save(**({"v2_version": version} if isinstance(audio.tags, id3.ID3) else {}))
    return path


def genres_of(path):
    """As mutagen reads them, with no help from genretui."""
    tags = mutagen.File(path).tags or {}
    if isinstance(tags, id3.ID3):
        return list(tags["TCON"].text) if "TCON" in tags else []
    key = {".m4a": "©gen", ".wma": "WM/Genre"}.get(path.suffix, "genre")
    return [str(value) for value in tags.get(key, [])]


def id3_tag(version, frames, *, flags=0, padding=0, size_bits=None):
    """From pairs of a frame's name and its data."""
    bits = size_bits or (7 if version == 4 else 8)
    body = b"".join(
        name
        + (_size(len(data), bits)[1:] if version == 2 else _size(len(data), bits) + b"\0\0")
        + data
        for name, data in frames
    ) + bytes(padding)
    if flags & 0x80:
        body = body.replace(b"\xff", b"\xff\0")
    if flags & 0x40:
        body = b"\0\0\0\6" + bytes(6) + body
    return b"ID3" + bytes([version, 0, flags]) + _size(len(body), 7) + body


def id3v1(artist, genre=255):
    texts = (b"A Song", artist.encode("latin-1"), b"An Album")
    return (
        b"TAG"
        + b"".join(text.ljust(30, b"\0") for text in texts)
        + b"1999"
        + b"ripped at home".ljust(29, b"\0")
        + bytes([7, genre])
    )


def wav(*extra):
    """With more chunks after the sound."""
    layout = struct.pack("<HHLLHH", 1, 1, 8000, 16000, 2, 16)
    return chunk(
        b"RIFF", b"WAVE" + chunk(b"fmt ", layout) + chunk(b"data", SOUND) + b"".join(extra)
    )


def chunk(name, data, order="little"):
    return name + len(data).to_bytes(4, order) + data + bytes(len(data) % 2)


def _size(number, bits):
    return bytes(number >> bits * place & (1 << bits) - 1 for place in (3, 2, 1, 0))


def _add_cover(audio, kind):
    if kind == "m4a":
        audio["covr"] = [MP4Cover(COVER, MP4Cover.FORMAT_PNG)]
    elif kind == "flac":
        picture = Picture()
        picture.data = COVER
        audio.add_picture(picture)
    elif kind == "wma":
        audio["WM/Picture"] = [ASFByteArrayAttribute(COVER)]
    elif kind in ("ogg", "opus"):
        audio["COVERART"] = [COVER.hex()]
    else:
        audio.tags.add(id3.APIC(encoding=0, mime="image/png", type=3, data=COVER))


def _flac():
    layout = (44100 << 44 | 15 << 36 | 44100).to_bytes(8)
    return b"fLaC\x80\0\0\x22" + b"\x10\0\x10\0" + bytes(6) + layout + bytes(16) + SOUND


def _ogg(*packets_by_page):
    pages = []
    for number, packets in enumerate((*packets_by_page, [SOUND])):
        page = OggPage()
        page.packets, page.serial, page.sequence = packets, 7, number
        page.first, page.last = number == 0, packets == [SOUND]
        page.position = 48000 if page.last else 0
        pages.append(page.write())
    return b"".join(pages)


def _vorbis():
    header = b"\1vorbis" + struct.pack("<IBI3iBB", 0, 1, 48000, 0, 64000, 0, 0xB8, 1)
    return _ogg([header], [b"\3vorbis" + bytes(8) + b"\1", b"\5vorbis" + bytes(20)])


def _opus():
    return _ogg(
        [b"OpusHead" + struct.pack("<BBHIhB", 1, 1, 0, 48000, 0, 0)], [b"OpusTags" + bytes(8)]
    )


def _mp4():
    def atom(name, data):
        return (8 + len(data)).to_bytes(4) + name + data

    header = atom(b"mdhd", bytes(12) + struct.pack(">II", 8000, 8000) + bytes(4))
    media = atom(b"mdia", header + atom(b"hdlr", bytes(8) + b"soun" + bytes(13)))
    return (
        atom(b"ftyp", b"M4A " + bytes(4))
        + atom(b"moov", atom(b"trak", media))
        + atom(b"mdat", SOUND)
    )


def _aiff():
    layout = struct.pack(">hLh", 1, 200, 16) + b"\x40\x0b\xfa" + bytes(7)
    chunks = chunk(b"COMM", layout, "big") + chunk(b"SSND", bytes(8) + SOUND, "big")
    return chunk(b"FORM", b"AIFF" + chunks, "big")


def _wma():
    def part(guid, data):
        return UUID(guid).bytes_le + (24 + len(data)).to_bytes(8, "little") + data

    properties = part("8CABDCA1-A947-11CF-8EE4-00C00C205365", bytes(80))
    header = part("75B22630-668E-11CF-A6D9-00AA0062CE6C", b"\1\0\0\0\1\2" + properties)
    return header + part("75B22636-668E-11CF-A6D9-00AA0062CE6C", SOUND)


_BLANKS = {
    "mp3": lambda: MP3_FRAMES,
    "flac": _flac,
    "m4a": _mp4,
    "ogg": _vorbis,
    "opus": _opus,
    "wav": wav,
    "aiff": _aiff,
    "wma": _wma,
}
