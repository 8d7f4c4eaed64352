"""Parse a page, and take out whatever a reader would never see."""

from dataclasses import dataclass

import turbohtml
from turbohtml import Document, Element

from genretui.extract.mediawiki import article_in, infoboxes_in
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
# Footnote marks and edit links would cling to the words beside them.
_MARKS = "sup.reference, sup.mw-ref, sup.noprint, a.autonumber, .mw-editsection, .editsection"
_HIDDEN = (
    "noscript, [hidden], [style*='display:none' i], [style*='display: none' i],"
    " [style*='visibility:hidden' i], [style*='visibility: hidden' i],"
    " .sr-only, .screen-reader-text, .visually-hidden"
)
# Tabs and accordions, which a click opens, and the parts of a page that React streams.
_SHOWN_LATER = "[role=tabpanel], [role=region], [hidden=until-found], div[hidden][id^='S:']"
_SHORT = 200  # Characters.


@dataclass(frozen=True)
class ParsedPage:
    title: str
    description: str
    styles: list[Element]
    body: Element
    outline: Outline
    wiki_article: Element | None
    infoboxes: list[Element]


def parse(html: str) -> ParsedPage:
    document = turbohtml.parse(html, positions=False, allow_declarative_shadow_roots=False)
    title, description = _title(document), _description(document)
    styles = list(document.iter_elements("style"))
    body = _visible_body(document)
    article = article_in(body)
    infoboxes = infoboxes_in(body, article)
    return ParsedPage(title, description, styles, body, outline_of(body), article, infoboxes)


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
    body.remove(f"{_NOT_TEXT}, {_MARKS}")
    for raised in list(body.iter_elements("sup")):
        if (text := raised.text).startswith("[") or text.endswith("]"):
            raised.extract()
    _remove_hidden(body)
    return body


def _remove_hidden(body: Element) -> None:
    """A hidden part that holds most of the text is the page itself, waiting for a script."""
    hidden = body.select(_HIDDEN)
    lengths = [_length(element.text) for element in hidden]
    most = _SHORT
    if max(lengths, default=0) > _SHORT:
        most = max(_SHORT, int(0.7 * _length(body.text)))
    for element, length in zip(hidden, lengths, strict=True):
        if length <= most and not element.matches(_SHOWN_LATER):
            element.extract()


def _length(text: str) -> int:
    return len(text) - text.count(" ") - text.count("\n") - text.count("\t")
