"""Parse a page, take out what a reader would never see, and collapse its menus."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import turbohtml
from turbohtml import Document, Element, PlainText, Text

from genretui.core.errors import UnreadablePageError
from genretui.core.limits import MAX_PAGE_BLOCKS, MAX_PAGE_ELEMENTS, MAX_PAGE_TAGS
from genretui.extract.mediawiki import is_wiki, wiki_parts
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
_SMALL_PAGE = 200_000  # Characters. No page this small is worth checking against the limits.
_TAG_LENGTH = 3  # At least.
_CHEAP_TO_READ = 10**10  # Elements x characters, which bounds the attributes that were copied.
_COPIED_TAGS = "a b big code em font i nobr s small strike strong tt u"
_ATTRIBUTES_READ = ("class", "id", "style", "role", "itemprop", "href")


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
    """Those that were collapsed into one block each."""


def parse_html(html: str) -> Document:
    """Raises `UnreadablePageError` for a page whose tree would take too much memory or time."""
    if len(html) > _TAG_LENGTH * MAX_PAGE_TAGS:
        if html.count("<") > MAX_PAGE_TAGS:
            raise UnreadablePageError(f"it has more than {MAX_PAGE_TAGS:,} tags")
        html = html.replace("\0", "")  # The parser drops each NUL, but keeps 48 bytes about it.
    document = turbohtml.parse(html, positions=False, allow_declarative_shadow_roots=False)
    if len(html) > _SMALL_PAGE:
        _check_copies(document, len(html))
    return document


def _check_copies(document: Document, size: int) -> None:
    """The parser copies up to 16 unclosed tags, such as <b>, into each later paragraph."""

    def has_more_than(count: int) -> bool:
        return next(islice(document.iter_elements(), count, None), None) is not None

    if not has_more_than(min(_CHEAP_TO_READ // size, MAX_PAGE_ELEMENTS)):
        return
    if has_more_than(MAX_PAGE_ELEMENTS):
        raise UnreadablePageError(f"it has more than {MAX_PAGE_ELEMENTS:,} elements")
    copied = 0
    for element in document.iter_elements(_COPIED_TAGS.split()):
        copied += sum(map(len, filter(None, map(element.attr, _ATTRIBUTES_READ))))
        if copied > 16 * size:
            raise UnreadablePageError("its unclosed tags would repeat too often")


def parse(html: str, *, collapse_menus: bool = False) -> ParsedPage:
    document = parse_html(html)
    title, description = _title(document), _description(document)
    styles = list(document.iter_elements("style"))
    body = document.find("body") or Element("body")  # A frameset has none.
    _remove_non_text(body)
    menus = _collapse_menus(body, link_lists=not is_wiki(body)) if collapse_menus else []
    _remove_hidden(body)
    article, infoboxes = wiki_parts(body)
    outline = outline_of(body)
    if len(outline.texts) > MAX_PAGE_BLOCKS:
        raise UnreadablePageError(f"it has more than {MAX_PAGE_BLOCKS:,} blocks of text")
    if not outline.texts and (closed := _SELF_CLOSED.sub(r"<\1></\1>", html)) != html:
        return parse(closed, collapse_menus=collapse_menus)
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


_MENU_TAGS = ("nav", "footer", "aside", "ul")
_ONE_LINE_AN_ITEM = PlainText(layout="strict", bullet="")
_LONGEST_ITEM = 100  # Characters.
_LONGEST_MENU = 100_000
_FEWEST_LINKS = 5
_LINK_SHARE = 0.7


def _collapse_menus(body: Element, *, link_lists: bool) -> list[Element]:
    """Replace the inside of each menu with one link that holds all its text.

    Menus hold half of a page's elements and none of its main text, so this halves the later work.
    With `link_lists`, a list of little but links is a menu whatever its name.
    """
    menus = []
    inner: set[Element] = set()
    for element in list(body.iter_elements(_MENU_TAGS)):
        if element in inner:
            continue
        if not (_is_named_a_menu(element) or (link_lists and _is_mostly_links(element))):
            continue
        lines = _lines_of(element)
        text = " ".join(lines)
        # A menu whose end tag is missing swallows the article that follows it.
        is_short = max(map(len, lines), default=0) <= _LONGEST_ITEM
        if is_short and next(element.iter_elements(("article", "main", "h1")), None) is None:
            inner.update(element.iter_elements(_MENU_TAGS))
            element.clear()
            element.append(Element("a", children=[Text(text)]))
            menus.append(element)
        elif len(text) > _LONGEST_MENU:  # Each of 500 nested lists could render it again.
            inner.update(element.iter_elements(_MENU_TAGS))
    return menus


def _lines_of(menu: Element) -> list[str]:
    """With no paragraph inside, short runs of text are its items, and need no laying out."""
    if not menu.find("p"):
        items = list(menu.stripped_strings)
        if max(map(len, items), default=0) <= _LONGEST_ITEM:
            return items
    return menu.to_text(_ONE_LINE_AN_ITEM).split("\n")


def _is_named_a_menu(element: Element) -> bool:
    if element.tag != "ul":
        return True
    names = f"{element.attr('class')} {element.attr('id')}".lower()
    return "menu" in names or "nav" in names


def _is_mostly_links(element: Element) -> bool:
    links = list(element.iter_elements("a"))
    if len(links) < _FEWEST_LINKS:
        return False
    linked = "".join([link.text for link in links])
    return visible_length(linked) >= _LINK_SHARE * visible_length(element.text)


def visible_length(text: str) -> int:
    return len(text) - text.count(" ") - text.count("\n") - text.count("\t")
