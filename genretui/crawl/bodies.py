"""How much of a response is downloaded. Sizes count after decompression."""

import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from io import BytesIO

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
    body = BytesIO()
    await _fill_past(_OPENING, body, response)
    opening = body.getvalue()[:_OPENING]
    if not _MARKUP.match(opening):
        if not doc_type:
            return None, ""
        if _is_binary(opening) and "utf-16" not in content_type.lower():
            raise FetchError(Outcome.FAILED, f"not text, though sent as {doc_type}")
    return await _completed(body, response), "" if doc_type else "text/html"


async def read_whole(response: ClientResponse) -> tuple[bytes, str]:
    return await _completed(BytesIO(), response), ""


async def read_robots(response: ClientResponse) -> tuple[bytes, str]:
    """Whole lines, up to a little over the 500 KiB that RFC 9309 asks for."""
    body = BytesIO()
    await _fill_past(MIB // 2, body, response)
    text = body.getvalue()
    return text if response.content.at_eof() else text.rpartition(b"\n")[0], ""


def _is_binary(opening: bytes) -> bool:
    if opening.startswith((BOM_UTF16_BE, BOM_UTF16_LE)):
        return False
    return opening.startswith((b"%PDF-", b"\x89PNG")) or b"\0" in opening


async def _completed(body: BytesIO, response: ClientResponse) -> bytes:
    if (response.content_length or 0) <= MAX_PAGE_BYTES:
        await _fill_past(MAX_PAGE_BYTES, body, response)
        if body.tell() <= MAX_PAGE_BYTES:
            return body.getvalue()
    raise FetchError(Outcome.FAILED, f"larger than {MAX_PAGE_BYTES // MIB} MiB")


async def _fill_past(limit: int, body: BytesIO, response: ClientResponse) -> None:
    """Until the response ends or there are more than `limit` bytes."""
    while body.tell() <= limit and (chunk := await response.content.readany()):
        body.write(chunk)
