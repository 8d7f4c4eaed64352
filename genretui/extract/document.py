"""Parse a page, and take out whatever a reader would never see."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import turbohtml
from turbohtml import Document, Element

from genretui.core.errors import UnreadablePageError
from genretui.core.limits import MAX_PAGE_ELEMENTS, MAX_PAGE_TAGS
from genretui.extract.mediawiki import is_wiki, wiki_parts
from genretui.extract.menus import folded_menus, visible_length
from genretui.extract.outline import Outline, outline_of

# Emptied rather than removed, because they still stand between the words on either side.
_WIDGETS = (
    "applet",
    "audio",
    "canvas",
    "datalist",
    "iframe",
    "object",
    "select",
    "svg",
    "textarea",
    "video",
)
_NOT_TEXT = (
    "script",
    "style",
    "title",
    "template",
    "noembed",
    "noframes",
    "rt",
    "rp",
    "annotation",
)
_HIDDEN = (
    "noscript, [hidden], [style*='display:none' i], [style*='display: none' i],"
    " [style*='visibility:hidden' i], [style*='visibility: hidden' i],"
    " .sr-only, .screen-reader-text, .visually-hidden"
)
# Tabs and accordions, which a click opens, and the parts of a page that React streams.
_SHOWN_LATER = "[role=tabpanel], [role=region], [hidden=until-found], div[hidden][id^='S:']"
# XHTML may close these in their start tags. Read as HTML, they swallow the rest of the page.
_SELF_CLOSED = re.compile(r"<(script|style|title|iframe|textarea)\b[^<>]*/>")
_SHORT = 200  # Characters.
# At most. The parser opens up to 16 unclosed tags such as <b> again in each later paragraph.
_ELEMENTS_PER_TAG = 17


@dataclass(frozen=True)
class ParsedPage:
    title: str
    description: str
    styles: list[Element]
    body: Element
    """Without what a reader would never see."""
    outline: Outline
    wiki_article: Element | None
    infoboxes: list[Element]
    menus: list[Element]
    """Those that were folded into one block each."""


def parse_html(html: str) -> Document:
    """Raises `UnreadablePageError` for a page whose tree would take too much memory."""
    tags = html.count("<")
    if tags > MAX_PAGE_TAGS:
        raise UnreadablePageError(f"it has more than {MAX_PAGE_TAGS:,} tags")
    # The parser would drop each NUL, but keep a record of it 48 bytes long.
    html = html.replace("\0", "")
    document = turbohtml.parse(html, positions=False, allow_declarative_shadow_roots=False)
    might_pass_limit = tags * _ELEMENTS_PER_TAG > MAX_PAGE_ELEMENTS
    if might_pass_limit and next(islice(document.iter_elements(), MAX_PAGE_ELEMENTS, None), None):
        raise UnreadablePageError(f"it has more than {MAX_PAGE_ELEMENTS:,} elements")
    return document


def parse(html: str, *, fold_menus: bool = False) -> ParsedPage:
    document = parse_html(html)
    title, description = _title(document), _description(document)
    styles = list(document.iter_elements("style"))
    body = document.find("body") or Element("body")  # A frameset has none.
    _remove_non_text(body)
    menus = folded_menus(body, link_lists=not is_wiki(body)) if fold_menus else []
    _remove_hidden(body)
    article, infoboxes = wiki_parts(body)
    outline = outline_of(body)
    if not outline.texts and (closed := _SELF_CLOSED.sub(r"<\1></\1>", html)) != html:
        return parse(closed, fold_menus=fold_menus)
    return ParsedPage(title, description, styles, body, outline, article, infoboxes, menus)


def _title(document: Document) -> str:
    for tag in ("title", "h1"):
        for element in _first_then_all(document, tag):
            if element.namespace is turbohtml.Namespace.HTML and (words := element.text.split()):
                return " ".join(words)
    return ""


def _first_then_all(document: Document, tag: str) -> Iterator[Element]:
    """The first is nearly always the one, and `iter_elements` would look on to the page's end."""
    if first := document.find(tag):
        yield first
        yield from document.iter_elements(tag)


def _description(document: Document) -> str:
    for meta in document.iter_elements("meta"):
        if (meta.attr("name") or meta.attr("property")) in ("description", "og:description"):
            return " ".join((meta.attr("content") or "").split())
    return ""


def _remove_non_text(body: Element) -> None:
    for widget in list(body.iter_elements(_WIDGETS)):
        widget.clear()
    for element in list(body.iter_elements(_NOT_TEXT)):
        element.extract()
    for raised in list(body.iter_elements("sup")):
        if _is_footnote_mark(raised):
            raised.extract()


def _is_footnote_mark(raised: Element) -> bool:
    """Such as [1], or a bare number that is a link, where the 2 of a square metre is none."""
    text = raised.text
    if text.startswith("[") or text.endswith("]"):
        return True
    return text.strip().isdecimal() and raised.select_one("a[href]") is not None


def _remove_hidden(body: Element) -> None:
    """A hidden part that holds most of the text is the page itself, waiting for a script."""
    hidden = body.select(_HIDDEN)
    lengths = [visible_length(element.text) for element in hidden]
    most = _SHORT
    if max(lengths, default=0) > _SHORT:
        most = max(_SHORT, int(0.7 * visible_length(body.text)))
    for element, length in zip(hidden, lengths, strict=True):
        if length <= most and not element.matches(_SHOWN_LATER):
            element.extract()
