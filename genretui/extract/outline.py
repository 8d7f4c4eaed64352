"""The one pass that every method shares: cut a page into blocks of text."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import compress
from unicodedata import normalize

from turbohtml import Element, Node, Text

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
_SPACER = PICTURE | CONTROL
_BLANK = "".join(filter(str.isspace, map(chr, range(0x3001)))) + "\xad\u200b\u200c\u200d\ufeff"

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")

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
    elements: list[Element] = field(default_factory=list)
    """Those that hold text, children first. An inline one is listed only if it starts a block."""
    tags: list[str] = field(default_factory=list)
    starts: list[int] = field(default_factory=list)
    stops: list[int] = field(default_factory=list)
    """Each element holds the blocks from its start up to its stop."""

    def spans(self, elements: Iterable[Element]) -> Iterator[tuple[Element, int, int]]:
        """Those of the elements that are listed, each with its start and stop."""
        if wanted := set(elements):
            spans = zip(self.elements, self.starts, self.stops, strict=True)
            yield from compress(spans, map(wanted.__contains__, self.elements))

    def within(self, elements: Iterable[Element]) -> list[bool]:
        """Whether each block lies in one of the elements."""
        inside = [False] * len(self.texts)
        for _, start, stop in self.spans(elements):
            inside[start:stop] = [True] * (stop - start)
        return inside


def is_inline(tag: str) -> bool:
    return not _KINDS.get(tag, 0) & _ENDS_BLOCK


def outline_of(body: Element) -> Outline:
    # This loop is the hottest in extraction, hence closures over plain lists.
    outline = Outline()
    texts, links, gaps = outline.texts, outline.links, outline.gaps
    elements, tags, starts, stops = outline.elements, outline.tags, outline.starts, outline.stops
    pieces: list[str] = []
    link_pieces: list[str] = []
    gap = 0

    def end_block() -> None:
        nonlocal gap
        text = _tidy("".join(pieces))
        texts.append(text)
        if len(link_pieces) == len(pieces):
            links.append(text)
        else:
            links.append(_tidy(" ".join(link_pieces)) if link_pieces else "")
        gaps.append(gap)
        gap = 0
        pieces.clear()
        link_pieces.clear()

    # The parser nests at most 512 deep, so recursion is safe.
    def visit(nodes: Iterable[Node], in_link: int) -> None:
        nonlocal gap
        touching = None  # The kind of the previous node, if it was an element.
        for node in nodes:
            if type(node) is Text:
                touching = None
                text = node.data
                if pieces or (not text.isspace() and text.strip(_BLANK)):
                    pieces.append(text)
                    if in_link:
                        link_pieces.append(text)
            elif type(node) is Element:
                tag = node.tag
                kind = _KINDS.get(tag, 0)
                if pieces:
                    if kind & _ENDS_BLOCK:
                        end_block()
                    else:
                        if kind & _SPACER or (
                            touching is not None and _are_apart(pieces[-1], node, touching & kind)
                        ):
                            pieces.append(" ")
                        touching = kind
                        visit(node, in_link | kind & _LINK)
                        continue
                touching = kind
                gap |= kind
                start = len(texts)
                visit(node, in_link | kind & _LINK)
                if kind & _ENDS_BLOCK:
                    if pieces:
                        end_block()
                    gap |= kind
                stop = len(texts) + 1 if pieces else len(texts)
                if stop > start:
                    elements.append(node)
                    tags.append(tag)
                    starts.append(start)
                    stops.append(stop)

    visit([body], 0)
    del visit  # It refers to itself, which would keep the whole document until a collection.
    return outline


def _are_apart(before: str, element: Element, both_links: int) -> bool:
    """Whether two touching inline elements hold separate words, as styled labels and links do."""
    last, first = before[-1:], element.text[:1]
    if both_links:
        return last.isalnum() and first.isalnum()
    return first.isupper() and (last.islower() or last.isdigit())


def _tidy(text: str) -> str:
    if not text.isascii():
        # A soft hyphen or a separate accent would cut a word in two.
        text = normalize("NFC", text.replace("\xad", ""))
    text = text.strip()
    # Printable text has no white space but plain spaces, and most has no two in a row.
    return text if text.isprintable() and "  " not in text else " ".join(text.split())
