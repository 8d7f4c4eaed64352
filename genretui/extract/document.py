"""Parse a page, and take out whatever a reader would never see."""

from dataclasses import dataclass

import turbohtml
from turbohtml import Document, Element

from genretui.extract.mediawiki import article_in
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
_NOT_TEXT = "script, style, title, template, noembed, noframes, rt, rp, annotation"
# MediaWiki's footnote marks and edit links would cling to the words beside them.
_WIKI_MARKS = "sup.reference, sup.mw-ref, sup.noprint, .mw-editsection, .editsection"
_HIDDEN = (
    "noscript, [hidden], [style*='display:none' i], [style*='display: none' i],"
    " [style*='visibility:hidden' i], [style*='visibility: hidden' i],"
    " .sr-only, .screen-reader-text, .visually-hidden"
)


@dataclass(frozen=True)
class ParsedPage:
    title: str
    description: str
    styles: list[Element]
    body: Element
    outline: Outline
    wiki_article: Element | None


def parse(html: str) -> ParsedPage:
    document = turbohtml.parse(html, positions=False, allow_declarative_shadow_roots=False)
    title, description = _title(document), _description(document)
    styles = list(document.iter_elements("style"))
    body = _visible_body(document)
    return ParsedPage(title, description, styles, body, outline_of(body), article_in(body))


def _title(document: Document) -> str:
    for tag in ("title", "h1"):
        for element in document.iter_elements(tag):
            if element.namespace is turbohtml.Namespace.HTML and (words := element.text.split()):
                return " ".join(words)
    return ""


def _description(document: Document) -> str:
    for meta in document.iter_elements("meta"):
        if (meta.attr("name") or meta.attr("property")) in ("description", "og:description"):
            return " ".join((meta.attr("content") or "").split())
    return ""


def _visible_body(document: Document) -> Element:
    """The body, stripped in place of scripts, widgets and hidden parts."""
    body = next(document.iter_elements("body"), None)
    if body is None:  # A frameset has none.
        return Element("body")
    for widget in list(body.iter_elements(_WIDGETS)):
        widget.clear()
    body.remove(f"{_NOT_TEXT}, {_WIKI_MARKS}")
    _remove_hidden(body)
    return body


def _remove_hidden(body: Element) -> None:
    """A hidden part that holds most of the text is the page itself, waiting for a script."""
    hidden = [(element, _length(element)) for element in body.select(_HIDDEN)]
    has_candidate = any(length > 200 for _, length in hidden)
    most = max(200, 0.7 * _length(body)) if has_candidate else 200
    for element, length in hidden:
        if length <= most:
            element.extract()


def _length(element: Element) -> int:
    text = element.text
    return len(text) - text.count(" ") - text.count("\n") - text.count("\t")
