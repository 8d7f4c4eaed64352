"""Reading the user's files: gzipped or not, and never past a limit."""

import re
from collections.abc import Generator, Iterable, Iterator
from functools import partial
from io import BufferedReader
from os import PathLike
from pathlib import Path
from typing import BinaryIO

from genretui.core.errors import InputError
from genretui.core.limits import MAX_EXPANSION, MAX_LINE_BYTES, MAX_PAGE_BYTES, MIB
from genretui.core.names import artist_key
from genretui.core.pages import Page

HTML_SUFFIXES = (".html", ".htm", ".xhtml", ".shtml")
UTF16_MARKS = (b"\xff\xfe", b"\xfe\xff")
STDIN = Path("-")
# Browsers weigh their guess by a page's country. Without one, a short "Mylène" reads as "Mylčne".
_WESTERN_SITE = "http://example.fr/"
_HEAD = 4096
_HTML_START = re.compile(rb"\W*?(<\?xml[^>]*>\s*)?<(!doctype\s+html|html[\s>])", re.IGNORECASE)
_HTML_TAG = re.compile(
    rb"<(!doctype\s+html|(html|head|body|meta|script)[\s>])|^\W*?<(!--|p>|br|div)"
    rb"|</(p|div|a|span|h[1-6]|li|td|title|article|main|b|i)>",
    re.IGNORECASE,
)
_BINARY_MARKS = (b"%PDF-", b"\x89PNG", b"GIF87a", b"GIF89a", b"\xff\xd8\xff", b"PK\3\4", b"{\\rtf")


def read_page(path: str | PathLike[str], content_type: str = "") -> Page:
    """A saved page. Unless it is given, its type comes from its name and its first bytes."""
    path = Path(path)
    body = b"".join(read_chunks(path, MAX_PAGE_BYTES))
    if not content_type:
        if is_binary(body) and not _HTML_START.match(body):
            raise InputError(f"{path} is neither HTML nor text.")
        content_type = content_type_of(body, path.name.lower().removesuffix(".gz"))
    return Page(body=body, content_type=content_type)


def content_type_of(body: bytes, name: str = "") -> str:
    head = body[:_HEAD].replace(b"\0", b"")  # UTF-16 pads the tags with zeros.
    markup = _HTML_START.match if name.endswith(".txt") else _HTML_TAG.search
    return "text/html" if name.endswith(HTML_SUFFIXES) or markup(head) else "text/plain"


def is_binary(body: bytes) -> bool:
    has_zeros = b"\0" in body[:_HEAD] and not body.startswith(UTF16_MARKS)
    return has_zeros or body.startswith(_BINARY_MARKS)


def file_key(name: str) -> str:
    """Equal for a name and the file or folder named after it, such as AC/DC and `ac_dc`."""
    key = artist_key(name)
    return re.sub(r'[\s_\-/\\:*?"<>|]+', " ", key).strip(" .") or key


def decoded(data: bytes) -> tuple[str, str]:
    """The encoding and the text. A meta tag in one of a list's values must not overrule UTF-8."""
    try:
        return "utf-8", data.decode().removeprefix("\ufeff")
    except UnicodeDecodeError:
        from w3lib.encoding import html_to_unicode

        return html_to_unicode(None, data, url=_WESTERN_SITE)


def read_chunks(path: Path, limit: int) -> Generator[bytes]:
    """The file's bytes, decompressed. It is read once, so it may be a pipe."""
    try:
        with _opened(path) as file:
            size = 0 if path == STDIN else path.stat().st_size
            if file.peek(2).startswith(b"\x1f\x8b"):
                limit = min(limit, expansion_limit(size)) if size else limit
                yield from capped(_gunzipped(file, path), limit, path)
            else:
                check_size(size, limit, path)
                yield from capped(iter(partial(file.read, MIB), b""), limit, path)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}.") from error


def _opened(path: Path) -> BufferedReader:
    # Descriptor 0 is stdin, which stays open.
    return open(0, "rb", closefd=False) if path == STDIN else path.open("rb")


def _gunzipped(file: BinaryIO, path: Path) -> Iterator[bytes]:
    from isal import igzip_threaded, isal_zlib

    try:
        with igzip_threaded.open(file) as unzipped:
            yield from iter(partial(unzipped.read, MIB), b"")
    except (EOFError, isal_zlib.error) as error:  # type: ignore[misc]
        raise InputError(f"{path} is damaged or cut short.") from error


def expansion_limit(compressed_size: int) -> int:
    return max(MAX_LINE_BYTES, MAX_EXPANSION * compressed_size)


def capped(chunks: Iterable[bytes], limit: int, path: Path) -> Iterator[bytes]:
    size = 0
    for chunk in chunks:
        size += len(chunk)
        check_size(size, limit, path)
        yield chunk


def check_size(size: int, limit: int, what: object) -> None:
    if size > limit:
        raise InputError(f"{what} is too large: the limit is {limit // MIB:,} MiB uncompressed.")
