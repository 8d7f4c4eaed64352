"""The one pass that every method shares: cut a page into blocks of text."""

from dataclasses import dataclass, field
from unicodedata import normalize

from turbohtml import Element, Text

# What a tag does, as bits. Those of all the tags between two blocks make up their gap.
LINE_BREAK = 1
BOX = 2
"""Lays its content out apart from the text around it."""
DIVIDER = 4
"""Starts a new part of the page, such as a heading or a list."""
PICTURE = 8
CONTROL = 16
"""A part of a form."""
_LINK = 32
_ENDS_BLOCK = LINE_BREAK | BOX

# Any other tag is inline, as in a browser.
_TAGS = {
    LINE_BREAK: "br",
    BOX: "article aside blockquote body caption center dd details dialog div dt fieldset"
    " figcaption figure footer form header hgroup legend li main marquee menu nav noscript"
    " option p pre search section summary tbody td tfoot th thead tr xmp",
    BOX | DIVIDER: "address dl h1 h2 h3 h4 h5 h6 hr ol table ul",
    BOX | CONTROL: "button textarea",
    BOX | PICTURE: "audio canvas embed iframe object video",
    PICTURE: "img svg",
    CONTROL: "input select",
    _LINK: "a",
}
_KINDS = {tag: kind for kind, tags in _TAGS.items() for tag in tags.split()}


@dataclass
class Outline:
    """A page's blocks in reading order, and the elements that hold them."""

    texts: list[str] = field(default_factory=list)
    links: list[str] = field(default_factory=list)
    """The part of each block's text that lies in links."""
    gaps: list[int] = field(default_factory=list)
    """The kinds of tag between each block and the one before."""
    spans: list[tuple[Element, int, int]] = field(default_factory=list)
    """Each element with the range of blocks that it holds, children before their parents.

    An inline element is listed only if a block starts with it.
    """

    def within(self, elements: list[Element]) -> list[bool]:
        """Whether each block lies in one of these elements."""
        inside = [False] * len(self.texts)
        if wanted := set(elements):
            for element, start, stop in self.spans:
                if element in wanted:
                    inside[start:stop] = [True] * (stop - start)
        return inside


def is_inline(element: Element) -> bool:
    return not _KINDS.get(element.tag, 0) & _ENDS_BLOCK


def outline_of(body: Element) -> Outline:
    outline = Outline()
    texts, links, gaps, spans = outline.texts, outline.links, outline.gaps, outline.spans
    pieces: list[str] = []
    link_pieces: list[str] = []
    gap = 0

    def end_block() -> None:
        nonlocal gap
        texts.append(_tidy("".join(pieces)))
        links.append(" ".join(" ".join(link_pieces).split()) if link_pieces else "")
        gaps.append(gap)
        gap = 0
        pieces.clear()
        link_pieces.clear()

    # The parser nests at most 512 deep, so recursion is safe.
    def visit(parent: Element, in_link: int) -> None:
        nonlocal gap
        follows_inline = 0
        for node in parent:
            if type(node) is Text:
                text = node.data
                if pieces or text.strip(_BLANK):
                    pieces.append(text)
                    if in_link:
                        link_pieces.append(text)
                follows_inline = 0
            elif type(node) is Element:
                kind = _KINDS.get(node.tag, 0)
                if kind & _ENDS_BLOCK:
                    if pieces:
                        end_block()
                    gap |= kind
                    start = len(texts)
                    visit(node, in_link)
                    if pieces:
                        end_block()
                    gap |= kind
                    if len(texts) > start:
                        spans.append((node, start, len(texts)))
                elif pieces:
                    if kind & (PICTURE | CONTROL) or (
                        follows_inline and _are_apart(pieces[-1], node, follows_inline & kind)
                    ):
                        pieces.append(" ")
                    visit(node, in_link | kind & _LINK)
                else:
                    gap |= kind
                    start = len(texts)
                    visit(node, in_link | kind & _LINK)
                    if pieces or len(texts) > start:
                        spans.append((node, start, len(texts) + bool(pieces)))
                follows_inline = kind | _ANY

    visit(body, 0)
    if pieces:
        end_block()
    spans.append((body, 0, len(texts)))
    return outline


_ANY = 64
_BLANK = "".join(filter(str.isspace, map(chr, range(0x3001)))) + "\u200b\ufeff\xad"


def _are_apart(before: str, element: Element, both_links: int) -> bool:
    """Whether two touching inline elements hold separate words, as styled labels and links do."""
    last = before[-1:]
    if last.isspace():
        return False
    first = element.text[:1]
    if both_links:
        return last.isalnum() and first.isalnum()
    return first.isupper() and (last.islower() or last.isdigit())


def _tidy(text: str) -> str:
    if not text.isascii():
        # A soft hyphen or a separate accent would cut a word in two.
        text = normalize("NFC", text.replace("\xad", ""))
    return " ".join(text.split())
