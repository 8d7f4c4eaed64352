"""A page's bytes in; its title and its blocks, each kept or dropped, out."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from genretui.core.errors import UnreadablePageError
from genretui.core.groups import groups_past
from genretui.core.limits import MIB
from genretui.core.options import checked_choice
from genretui.core.pages import HTML_TYPES, Extraction, doc_type_of
from genretui.core.settings import METHODS
from genretui.extract.decoding import decode
from genretui.extract.document import ParsedPage, parse
from genretui.extract.outline import HEADINGS

Saved = tuple[bytes, str]
"""A body and its Content-Type."""
Kept = list[bool] | UnreadablePageError
"""Whether each block of a page is main text."""
Chooser = Callable[[list[ParsedPage]], Sequence[Kept]]

# `auto` scores a group of pages at once, which takes a quarter less time than one by one.
_GROUP_BYTES = MIB


def extract(body: bytes, content_type: str, method: str = "auto") -> Extraction:
    """HTML gives its main text, plain text gives itself, and other types give nothing.

    A page that cannot be read raises nothing: its `Extraction` has an `error` and no text.
    """
    return extract_many([(body, content_type)], method)[0]


def extract_many(pages: Sequence[Saved], method: str = "auto") -> list[Extraction]:
    """As `extract` for each page. With `vips`, they share one browser."""
    method = checked_choice(method, METHODS, "method")
    with _chooser(method) as choose:
        return [
            extraction
            for group in groups_past(_GROUP_BYTES, pages, lambda page: len(page[0]))
            for extraction in extract_with(choose, group, collapse_menus=method == "auto")
        ]


def extract_with(
    choose: Chooser, pages: Sequence[Saved], *, collapse_menus: bool
) -> list[Extraction]:
    read = [_read(*page, collapse_menus=collapse_menus) for page in pages]
    parsed = [page for page in read if isinstance(page, ParsedPage)]
    extracted = map(_from_html, parsed, choose(parsed))
    return [next(extracted) if isinstance(page, ParsedPage) else page for page in read]


def _read(body: bytes, content_type: str, *, collapse_menus: bool) -> ParsedPage | Extraction:
    """A page with no blocks to choose from is finished here."""
    doc_type = doc_type_of(content_type)
    if doc_type == "text/plain":
        return Extraction("", [decode(body, content_type)], [True], [""])
    if doc_type not in HTML_TYPES:
        return Extraction()
    try:
        return parse(decode(body, content_type), collapse_menus=collapse_menus)
    except UnreadablePageError as error:
        return Extraction(error=str(error))


def _from_html(page: ParsedPage, kept: Kept) -> Extraction:
    if isinstance(kept, UnreadablePageError):
        return Extraction(error=str(kept))
    # An infobox states the genre, so no method may keep it.
    for _, start, stop in page.outline.spans(page.infoboxes):
        kept[start:stop] = [False] * (stop - start)
    headings = sorted({start for _, start, _ in page.outline.landmarks(*HEADINGS)})
    return Extraction(page.title, page.outline.texts, kept, page.outline.links, headings)


@contextmanager
def _chooser(method: str) -> Iterator[Chooser]:
    if method == "auto":
        from genretui.extract.auto import choose

        yield choose
    elif method == "vips":
        from genretui.extract.vips.browser import Browser
        from genretui.extract.vips.segmentation import by_layout

        def by_browser(page: ParsedPage) -> Kept:
            try:
                return by_layout(page.outline, browser.lay_out(page))
            except UnreadablePageError as error:
                return error

        with Browser() as browser:
            yield lambda pages: list(map(by_browser, pages))
    elif method == "all":
        yield lambda pages: [[True] * len(page.outline.texts) for page in pages]
    else:
        from genretui.extract.fusion import by_fusion
        from genretui.extract.shallow import by_density, by_words

        by_method = {"fusion": by_fusion, "density": by_density, "words": by_words}[method]
        yield lambda pages: [by_method(page.outline) for page in pages]
