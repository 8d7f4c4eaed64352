"""How much of a response is downloaded. Sizes count after decompression."""

import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE

from aiohttp import ClientResponse

from genretui.core.limits import MAX_PAGE_BYTES, MIB
from genretui.core.pages import TEXT_TYPES, Outcome, doc_type_of
from genretui.crawl.failures import FetchError

_OPENING = 512
_MARKUP = re.compile(rb"(\xef\xbb\xbf)?\s*<[!?a-z]", re.IGNORECASE)


async def read_page(response: ClientResponse) -> tuple[bytes | None, str]:
    """The body if it can give text. With no Content-Type, only HTML does."""
    content_type = response.headers.get("Content-Type", "")
    doc_type = doc_type_of(content_type)
    if doc_type and doc_type not in TEXT_TYPES:
        return None, ""
    opening = await _read_past(response, _OPENING)
    if not _MARKUP.match(opening):
        if not doc_type:
            return None, ""
        if _is_binary(opening) and "utf-16" not in content_type.lower():
            raise FetchError(Outcome.FAILED, f"not text, though sent as {doc_type}")
    return await _read_rest(response, opening), "" if doc_type else "text/html"


async def read_whole(response: ClientResponse) -> tuple[bytes, str]:
    return await _read_rest(response, b""), ""


async def read_robots(response: ClientResponse) -> tuple[bytes, str]:
    """Whole lines, up to a little over the 500 KiB that RFC 9309 asks for."""
    body = await _read_past(response, MIB // 2)
    return body if response.content.at_eof() else body.rpartition(b"\n")[0], ""


def _is_binary(opening: bytes) -> bool:
    if opening.startswith((BOM_UTF16_BE, BOM_UTF16_LE)):
        return False
    return opening.startswith((b"%PDF-", b"\x89PNG")) or b"\0" in opening[:_OPENING]


async def _read_rest(response: ClientResponse, opening: bytes) -> bytes:
    if (response.content_length or 0) <= MAX_PAGE_BYTES:
        body = await _read_past(response, MAX_PAGE_BYTES, opening)
        if len(body) <= MAX_PAGE_BYTES:
            return body
    raise FetchError(Outcome.FAILED, f"larger than {MAX_PAGE_BYTES // MIB} MiB")


async def _read_past(response: ClientResponse, limit: int, opening: bytes = b"") -> bytes:
    """Until the body ends or there are more than `limit` bytes."""
    chunks, size = [opening] if opening else [], len(opening)
    while size <= limit and (chunk := await response.content.readany()):
        chunks.append(chunk)
        size += len(chunk)
    return b"".join(chunks)
