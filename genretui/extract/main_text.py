"""A page's bytes in; its title and its blocks, each kept or dropped, out."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from genretui.core.pages import HTML_TYPES, Block, Extraction, doc_type_of
from genretui.core.settings import METHODS, checked_choice
from genretui.extract.decoding import decode
from genretui.extract.document import ParsedPage, parse
from genretui.extract.fusion import by_fusion
from genretui.extract.shallow import by_density, by_words

Chooser = Callable[[ParsedPage], list[bool]]
"""Says of each block whether it is main text."""


def extract(body: bytes, content_type: str, method: str = "auto") -> Extraction:
    """HTML gives its main text, plain text gives itself, and other types give nothing."""
    return extract_many([(body, content_type)], method)[0]


def extract_many(pages: Sequence[tuple[bytes, str]], method: str = "auto") -> list[Extraction]:
    """As `extract` for each body and Content-Type. With `vips`, they share one browser."""
    method = checked_choice(method, METHODS, "method")
    with _chooser(method) as choose:
        return [extract_with(choose, *page, fold_menus=method == "auto") for page in pages]


def extract_with(
    choose: Chooser, body: bytes, content_type: str, *, fold_menus: bool
) -> Extraction:
    doc_type = doc_type_of(content_type)
    if doc_type == "text/plain":
        return Extraction("", (Block(decode(body, content_type), kept=True),))
    if doc_type not in HTML_TYPES:
        return Extraction("", ())
    page = parse(decode(body, content_type), fold_menus=fold_menus)
    # An infobox states the genre, so no method may keep it.
    in_infobox = page.outline.within(page.infoboxes)
    kept = [wanted and not barred for wanted, barred in zip(choose(page), in_infobox, strict=True)]
    return Extraction(page.title, tuple(map(Block, page.outline.texts, kept)))


_PLAIN_CHOOSERS: dict[str, Chooser] = {
    "all": lambda page: [True] * len(page.outline.texts),
    "fusion": lambda page: by_fusion(page.outline),
    "density": lambda page: by_density(page.outline),
    "words": lambda page: by_words(page.outline),
}


@contextmanager
def _chooser(method: str) -> Iterator[Chooser]:
    if method == "auto":
        from genretui.extract.auto import choose

        yield choose
    elif method == "vips":
        from genretui.extract.vips.browser import Browser
        from genretui.extract.vips.segments import by_layout

        with Browser() as browser:
            yield lambda page: by_layout(page.outline, browser.lay_out(page))
    else:
        yield _PLAIN_CHOOSERS[method]
