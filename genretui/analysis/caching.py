"""Keys for the library's cache. A key holds all that made an entry, so no entry is ever stale."""

import unicodedata
from functools import cache
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path

import genretui


def key_of(*parts: object) -> str:
    return sha256(repr(parts).encode()).hexdigest()[:32]


@cache
def code_key(*paths: str, packages: tuple[str, ...] = ()) -> str:
    """Changes with these files and folders of genretui, and with these packages' versions."""
    digest = sha256(repr([unicodedata.unidata_version, *map(version, packages)]).encode())
    for path in (Path(genretui.__file__).parent / path for path in paths):
        for file in [path] if path.is_file() else sorted(path.rglob("*.*")):
            if "__pycache__" not in file.parts[-2:]:
                digest.update(file.read_bytes())
    return digest.hexdigest()


def extraction_key() -> str:
    """Of the code that turns a page into text."""
    paths = "extract", "core/pages.py", "core/limits.py", "core/unicode.py"
    return code_key(*paths, packages=("turbohtml", "w3lib"))
