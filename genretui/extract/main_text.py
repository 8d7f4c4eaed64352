"""A page's bytes in; its title and blocks, each kept or dropped, out."""

from collections.abc import Sequence

import turbohtml

from genretui.core.pages import HTML_TYPES, Block, Extraction, doc_type_of
from genretui.extract.decoding import decode


def extract(body: bytes, content_type: str, method: str = "auto") -> Extraction:
    doc_type = doc_type_of(content_type)
    if doc_type == "text/plain":
        return Extraction("", (Block(decode(body, content_type), True),))
    if doc_type not in HTML_TYPES:
        return Extraction("", ())
    page = turbohtml.parse(decode(body, content_type))
    title = page.select_one("title")
    page.remove("head, script, style, nav, footer, .infobox, .navbox, .reference, .references")
    lines = (" ".join(line.split()) for line in page.to_text().splitlines())
    return Extraction(title.text if title else "", tuple(Block(x, True) for x in lines if x))


def extract_many(pages: Sequence[tuple[bytes, str]], method: str = "auto") -> list[Extraction]:
    return [extract(body, content_type, method) for body, content_type in pages]
