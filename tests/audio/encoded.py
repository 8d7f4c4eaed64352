"""Real audio files, made and inspected by ffmpeg, and read back by beets."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

_COVER = ["-map", "0", "-map", "1", "-c:v", "copy", "-disposition:v", "attached_pic"]
ENCODINGS = {
    "v23.mp3": [*_COVER, "-id3v2_version", "3", "-write_id3v1", "1"],
    "v24.mp3": _COVER,
    "a.flac": _COVER,
    "aac.m4a": _COVER,
    "streaming.m4a": [*_COVER, "-movflags", "+faststart"],
    "alac.m4a": ["-map", "0", "-c:a", "alac"],
    "a.ogg": ["-map", "0", "-c:a", "libvorbis"],
    "a.opus": ["-map", "0", "-c:a", "libopus"],
    "a.wav": ["-map", "0"],
    "a.aiff": [*_COVER, "-write_id3v2", "1"],
    "a.wma": ["-map", "0"],
}


def encode(folder, encodings=ENCODINGS, **tags):
    """A file in each format, from one run of ffmpeg."""
    folder.mkdir(parents=True, exist_ok=True)
    cover = folder / "cover.png"
    _run("ffmpeg", "-v", "error", "-f", "lavfi", "-i", "testsrc=s=64x64", "-frames:v", "1", cover)
    metadata = [part for key, value in tags.items() for part in ("-metadata", f"{key}={value}")]
    outputs = [part for name, how in encodings.items() for part in (*how, *metadata, folder / name)]
    _run("ffmpeg", "-v", "error", "-f", "lavfi", "-i", "sine=d=1:r=48000", "-i", cover, *outputs)
    return [folder / name for name in encodings]


def probe(path):
    """The genre, and all else: the other tags, the streams, and a hash of each packet."""
    options = ["-show_format", "-show_streams", "-show_packets", "-show_data_hash", "md5"]
    seen = json.loads(_run("ffprobe", "-v", "error", "-of", "json", *options, path))
    genres = []
    for part in (seen["format"], *seen["streams"]):
        tags = part.get("tags", {})
        genres += [tags.pop(key) for key in list(tags) if key.lower() == "genre"]
    for part in (seen["format"], *seen["streams"], *seen["packets"]):
        for key in ("size", "bit_rate") if part is seen["format"] else ("pos", "extradata_hash"):
            part.pop(key, None)  # These hold or follow the tags.
    return next(iter(genres), None), seen


def beets_command(home):
    """The program, and an environment in which it has no plugins and so asks no service."""
    home.mkdir(exist_ok=True)
    config = {"plugins": [], "directory": str(home), "library": str(home / "beets.db")}
    (home / "config.yaml").write_text(json.dumps(config))
    beside = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    program = shutil.which("beet", path=beside)
    assert program, "Install genretui's `beets` extra."
    return program, os.environ | {"BEETSDIR": str(home)}


def beet(home, *args):
    program, environment = beets_command(home)
    return _run(program, *args, env=environment)


def _run(*command, env=None):
    done = subprocess.run(
        command, capture_output=True, text=True, env=env, stdin=subprocess.DEVNULL
    )
    assert done.returncode == 0, done.stderr
    return done.stdout
