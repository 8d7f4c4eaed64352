"""The one pass that every method shares: cut a page into blocks of text."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress, count, repeat
from typing import cast

from turbohtml import Element, Node, Text

from genretui.core.unicode import UNSPACED, normalize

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
_UNSPACED = re.compile(f"[{UNSPACED}]")

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_LONGEST_NAME = 200  # Characters of an id or role that are kept.
_TYPEFACES = ("b", "em", "font", "i", "strong", "u")
_LANDMARKS = frozenset({*HEADINGS, "article", "blockquote", "ol", "ul"})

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

Span = tuple[Element, int, int]
"""An element, with the start and stop of its blocks."""
Label = tuple[str, str, str, str]
"""An element's tag, role, id and class."""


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

    @cached_property
    def places(self) -> dict[Element, int]:
        return dict(zip(self.elements, count()))

    @cached_property
    def labels(self) -> tuple[list[Label], list[int]]:
        """The distinct labels, and the number of each element's. Many elements share one."""
        numbers: defaultdict[Label, int] = defaultdict(count().__next__)
        roles, ids = [""] * len(self.elements), [""] * len(self.elements)
        body = self.elements[-1]
        # Few elements have these, so one search is quicker than asking each.
        for element in (body, *body.select("[id], [role], [itemprop]")):
            if (place := self.places.get(element)) is not None:
                ids[place] = (element.attr("id") or "")[:_LONGEST_NAME]
                role = f"{element.attr('role', '')} {element.attr('itemprop', '')}".strip()
                roles[place] = role[:_LONGEST_NAME]
        classes = map(Element.attr, self.elements, repeat("class"), repeat(""))
        labels = cast(Iterator[Label], zip(self.tags, roles, ids, classes, strict=True))
        numbered = list(map(numbers.__getitem__, labels))
        return list(numbers), numbered

    def labelled(self, numbers: Set[int]) -> list[int]:
        """The places of the elements that have one of these labels."""
        return list(compress(count(), map(numbers.__contains__, self.labels[1]))) if numbers else []

    def innermost(self, block: int) -> int | None:
        """The place of the innermost element that starts with this block."""
        return self.starts.index(block) if block in self.starts else None

    def spans(self, elements: Iterable[Element]) -> Iterator[Span]:
        """Those of the elements that are listed, each with its start and stop."""
        for place in sorted({self.places[e] for e in elements if e in self.places}):
            yield self.elements[place], self.starts[place], self.stops[place]

    @cached_property
    def _landmarks(self) -> dict[str, list[Span]]:
        by_tag: dict[str, list[Span]] = {tag: [] for tag in _LANDMARKS}
        for place in compress(count(), map(_LANDMARKS.__contains__, self.tags)):
            span = self.elements[place], self.starts[place], self.stops[place]
            by_tag[self.tags[place]].append(span)
        return by_tag

    def landmarks(self, *tags: str) -> list[Span]:
        """The spans of headings, articles, quotations or lists, a tag at a time."""
        return [span for tag in tags for span in self._landmarks[tag]]

    def within(self, elements: Iterable[Element]) -> list[bool]:
        """Whether each block lies in one of the elements."""
        inside = [False] * len(self.texts)
        for _, start, stop in self.spans(elements):
            inside[start:stop] = [True] * (stop - start)
        return inside


def is_inline(tag: str) -> bool:
    return not _KINDS.get(tag, 0) & _ENDS_BLOCK


def outline_of(body: Element) -> Outline:
    segmenter = _Segmenter()
    segmenter.visit([body], 0)
    return segmenter.outline


class _Segmenter:
    """Gathers pieces of text until a tag ends the block."""

    def __init__(self) -> None:
        self.outline = Outline()
        self._pieces: list[str] = []
        self._link_pieces: list[str] = []
        self._gap = 0

    def visit(self, nodes: Iterable[Node], in_link: int) -> None:
        """One function, as it runs for every node. The parser nests at most 512 deep."""
        pieces, outline = self._pieces, self.outline
        texts = outline.texts
        touching = None  # The kind of the previous node, if that was an element.
        for node in nodes:
            if type(node) is Text:
                touching = None
                text = node.data
                if pieces or (not text.isspace() and text.strip(_BLANK)):
                    pieces.append(text)
                    if in_link:
                        self._link_pieces.append(text)
            elif type(node) is Element:
                tag = node.tag
                kind = _KINDS.get(tag, 0)
                ends_block = kind & _ENDS_BLOCK
                if pieces and not ends_block:  # Inline, in the middle of a block.
                    if kind & _SPACER or (
                        touching is not None and _are_apart(pieces[-1][-1:], node, touching & kind)
                    ):
                        pieces.append(" ")
                    self.visit(node, in_link | kind & _LINK)
                else:
                    if pieces:
                        self._end_block()
                    self._gap |= kind
                    start = len(texts)
                    self.visit(node, in_link | kind & _LINK)
                    if ends_block:
                        if pieces:
                            self._end_block()
                        self._gap |= kind
                    stop = len(texts) + 1 if pieces else len(texts)
                    if stop > start:
                        outline.elements.append(node)
                        outline.tags.append(tag)
                        outline.starts.append(start)
                        outline.stops.append(stop)
                touching = kind

    def _end_block(self) -> None:
        outline, pieces, link_pieces = self.outline, self._pieces, self._link_pieces
        text, link_text = _tidy("".join(pieces)), ""
        if link_pieces:
            link_text = text if len(link_pieces) == len(pieces) else _tidy(" ".join(link_pieces))
            link_pieces.clear()
        outline.texts.append(text)
        outline.links.append(link_text)
        outline.gaps.append(self._gap)
        self._gap = 0
        pieces.clear()


def _are_apart(last: str, element: Element, both_links: int) -> bool:
    """Whether two touching inline elements hold separate words, as styled labels and links do."""
    if both_links:
        first = next(element.strings, "")[:1] if last.isalnum() else ""
        return first.isalnum() and not _UNSPACED.match(first)
    ends_a_word = last.islower() or last.isdigit()
    return ends_a_word and element.tag not in _TYPEFACES and next(element.strings, "")[:1].isupper()


def _tidy(text: str) -> str:
    if not text.isascii():
        # A soft hyphen or a separate accent would cut a word in two.
        text = normalize("NFC", text.replace("\xad", ""))
    text = text.strip()
    # Printable text has no white space but plain spaces, and most has no two in a row.
    return text if "  " not in text and text.isprintable() else " ".join(text.split())
