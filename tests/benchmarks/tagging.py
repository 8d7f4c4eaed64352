"""Scanning a music folder, against `beet import -A -C -W`, and memory against file size."""

import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import GENRETUI, parser, run, verdict

sys.path.append(str(Path(__file__).parents[2]))
from tests.audio.encoded import beets_command
from tests.audio.files import make

GENRES = ("Rock", "(17)", "Hip-Hop/Rap", "Jazz; Bebop", "Other", "Electronic", None, None)
FORMATS = ("mp3", "mp3", "mp3", "flac", "mp3", "m4a", "mp3")


def collection(folder, files):
    """Albums of ten tracks, four to an artist, each with a small cover."""
    for number in range(files):
        artist, album = f"Artist {number // 40}", f"Album {number // 10}"
        genre = GENRES[number // 40 % len(GENRES)]
        make(
            folder / artist / album / f"{number % 10}.{FORMATS[number // 10 % len(FORMATS)]}",
            artist=artist,
            album_artist=artist,
            album=album,
            title=f"Song {number}",
            **({"genre": genre} if genre else {}),
            cover=True,
        )


def peak_for(folder, size):
    """Of tagging ten files of this size."""
    for number in range(10):
        os.truncate(make(folder / f"{number}.flac", artist="Low", title=str(number)), size)
    library = ["--library", folder / "library.db"]
    run(GENRETUI, *library, "add", "Low", "--genre", "Slowcore")
    return run(GENRETUI, *library, "tag", folder, "--write").peak_mib


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--files", type=int, default=20_000)
    files = arguments.parse_args().files
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        collection(folder / "music", files)
        os.sync()

        def scan(library):
            return run(GENRETUI, "--library", folder / library, "import", folder / "music").seconds

        first = min(scan(f"{number}.db") for number in range(3))
        second = min(scan(f"{number}.db") for number in range(3))
        beet, environment = beets_command(folder / "beets")
        beets = run(beet, "import", "-A", "-C", "-W", folder / "music", env=environment).seconds
        print(
            f"{files:,} files: first scan {first:.2f} s, second {second:.2f} s, beets {beets:.1f} s"
        )
        verdict("first scan, against beets", beets / first, at_least=8)
        verdict("second scan, as a share of the first", second / first, at_most=0.2, unit="")
        small, large = peak_for(folder / "small", 1 << 20), peak_for(folder / "large", 100 << 20)
        print(f"Tagging files of 1 MiB takes {small:.0f} MiB, and of 100 MiB {large:.0f} MiB")
        verdict("memory for files 100 times as large", large / small, at_most=1.1)


if __name__ == "__main__":
    main()
