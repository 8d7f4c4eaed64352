"""A wiki page's structure, from any of the three generations of MediaWiki's HTML, or plain HTML."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from urllib.parse import urljoin, urlsplit

import turbohtml
from bs4 import BeautifulSoup, Tag

from genretui.core.pages import Page
from genretui.crawl.sources.wiki.titles import Wiki, in_namespace, wiki_around
from genretui.extract.decoding import decode

_UNWANTED = (
    "script, style, nav, footer, .navbox, .ambox, .sistersitebox, .mw-editsection, .printfooter, "
    "sup.reference, .mw-cite-backlink, .Z3988, #toc, #coordinates, #siteSub, #contentSub, "
    ".shortdescription, iframe, noembed, noframes, noscript, plaintext, template, textarea, xmp"
)
_DISAMBIGUATION = '#disambigbox, .dmbox, meta[property="mw:PageProp/disambiguation"], #homonymie'
_HATNOTE = {"hatnote", "dablink", "homonymie", "rellink"}
_INFOBOX = {"infobox", "infobox_v2", "infobox_v3", "sinottico"}
_LONGEST_TITLE = 300
_LONGEST_TEXT = 3000
_PIECES = 150
"""Of an element's text that are read: a list item may hold a whole page."""
_DEPTH = 12
"""Of the elements around a link or a paragraph that are looked at."""
_AROUND = 80
"""Characters of the text beside a link."""


@dataclass(frozen=True)
class WikiLink:
    title: str
    before: str
    """The words that lead up to it."""
    item: str
    """The text of the list item that it is in."""
    section: str
    in_hatnote: bool
    """Of those at the top, which name namesakes. Later ones name subpages."""
    marked_as_work: bool
    """In italics or quotation marks."""
    to_disambiguation: bool


@dataclass(frozen=True)
class OutsideLink:
    url: str
    label: str
    section: str


@dataclass(frozen=True)
class WikiPage:
    title: str
    canonical: str | None
    """The title in its canonical link."""
    language: str | None
    lead: str
    """The first paragraph."""
    bold_names: tuple[str, ...]
    """What the lead sets in bold: the subject's names."""
    infobox: str
    infobox_classes: frozenset[str]
    infobox_labels: tuple[str, ...]
    categories: tuple[str, ...]
    marked_as_disambiguation: bool
    links: tuple[WikiLink, ...]
    outside: tuple[OutsideLink, ...]


def parse(page: Page, wiki: Wiki) -> WikiPage:
    url = page.final_url or page.url or wiki.prefix
    # An HTML5 parser goes first: it closes tags as a browser does, and what it cuts away
    # would take most of Beautiful Soup's time.
    tree = turbohtml.parse(decode(page.body or b"", page.content_type))
    canonical = _resolved(url, _attribute(tree, "link[rel~=canonical]", "href")) or ""
    # A mirror's absolute links still point to the wiki that it copies.
    wikis = (wiki, wiki_around(canonical) or wiki)
    canonical_title = _title_on(wikis, canonical)
    heading = tree.select_one("#firstHeading") or tree.select_one("h1")
    title = " ".join(heading.text.split())[:_LONGEST_TITLE] if heading else ""
    is_marked = tree.select_one(_DISAMBIGUATION) is not None
    categories = tuple(link.text for link in tree.select("#mw-normal-catlinks li"))
    content = _content(tree)
    infobox = content.find(_is_infobox)
    lead = _lead(content)
    links = list(_links(content, url, wikis))
    return WikiPage(
        title=title or canonical_title or wiki.title_of(url) or "",
        canonical=canonical_title,
        language=_attribute(tree, "html", "lang"),
        lead=_text(lead),
        bold_names=tuple(map(_text, lead.find_all(["b", "strong"], limit=9))) if lead else (),
        infobox=infobox.get_text(" ") if infobox else "",
        infobox_classes=frozenset(infobox.get_attribute_list("class") if infobox else ()),
        infobox_labels=tuple(_labels(infobox)) if infobox else (),
        categories=categories,
        marked_as_disambiguation=is_marked,
        links=tuple(link for link in links if isinstance(link, WikiLink)),
        outside=tuple(link for link in links if isinstance(link, OutsideLink)),
    )


def _content(tree: turbohtml.Document) -> BeautifulSoup:
    # The lead needs the words of the links that lead nowhere.
    for link in tree.select("a.new, a.extiw"):
        link.unwrap()
    tree.remove(_UNWANTED)
    content = (
        tree.select_one("#mw-content-text") or tree.select_one("main") or tree.select_one("body")
    )
    return BeautifulSoup(content.inner_html if content else "", "html.parser")


def _lead(content: Tag) -> Tag | None:
    """Without a paragraph, a list page has no lead and a stub is all lead."""
    for paragraph in content.find_all("p"):
        text = _text(paragraph)
        # A hatnote without its class is still set in italics.
        if len(text) > 10 and text != _text(paragraph.i) and not _is_boxed(paragraph):
            return paragraph
    return None if content.find(["li", "table"]) else content


def _is_boxed(tag: Tag) -> bool:
    boxes = ("table", "figure", "blockquote")
    return _in_hatnote(tag) or any(box.name in boxes or _is_infobox(box) for box in _around(tag))


def _is_infobox(tag: Tag) -> bool:
    return not _INFOBOX.isdisjoint(tag.get_attribute_list("class"))


def _in_hatnote(tag: Tag) -> bool:
    return any(
        box.get("role") == "note" or not _HATNOTE.isdisjoint(box.get_attribute_list("class"))
        for box in _around(tag)
    )


def _around(tag: Tag) -> Iterator[Tag]:
    return chain([tag], islice(tag.parents, _DEPTH))


def _labels(infobox: Tag) -> Iterator[str]:
    for row in infobox.find_all("tr"):
        cells = row.find_all(["th", "td"], recursive=False)
        if len(cells) > 1:
            yield _text(cells[0])


def _links(content: Tag, base: str, wikis: tuple[Wiki, ...]) -> Iterator[WikiLink | OutsideLink]:
    section = ""
    for tag in content.find_all(["h2", "a"]):
        if tag.name == "h2":
            section = _text(tag)
        elif url := _resolved(base, tag.get("href")):
            title = _title_on(wikis, url)
            if title and not in_namespace(title) and "redlink=1" not in url:
                yield _wiki_link(tag, title, section)
            if _leads_outside(url, title, wikis[0]):
                citation = tag.parent if tag.parent and tag.parent.name in ("cite", "li") else tag
                yield OutsideLink(url, _text(citation), section)


def _leads_outside(url: str, title: str | None, wiki: Wiki) -> bool:
    """A wiki at the root of its site cannot be told from the site's other pages."""
    if title is None:
        return "/index.php?title=" not in url
    return wiki.prefix.count("/") == 3 and wiki.prefix.endswith("/") and not in_namespace(title)


def _wiki_link(link: Tag, title: str, section: str) -> WikiLink:
    emphasis = link.parent if link.parent and link.parent.name in ("i", "em") else None
    previous = (emphasis or link).previous_sibling
    before = previous.get_text()[-_AROUND:] if previous else ""
    item = next((box for box in _around(link) if box.name == "li"), None)
    return WikiLink(
        title=title,
        before=before,
        item=_text(item),
        section=section,
        in_hatnote=not section and _in_hatnote(link),
        marked_as_work=bool(
            emphasis or link.find(["i", "em"]) or before.endswith(tuple('"“„«「『'))
        ),
        to_disambiguation="mw-disambig" in link.get_attribute_list("class"),
    )


def _title_on(wikis: tuple[Wiki, ...], url: str) -> str | None:
    return next(filter(None, (wiki.title_of(url) for wiki in wikis)), None)


def _resolved(base: str, href: object) -> str | None:
    """None for a link within the page, a malformed one, one with a login, or another scheme."""
    if not isinstance(href, str) or not href.strip() or href.startswith("#"):
        return None
    try:
        parts = urlsplit(urljoin(base, href.strip()))
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        return None
    return parts._replace(fragment="").geturl() if usable and "@" not in parts.netloc else None


def _attribute(tree: turbohtml.Document, selector: str, name: str) -> str | None:
    element = tree.select_one(selector)
    value = element.attrs.get(name) if element else None
    return value if isinstance(value, str) else None


def _text(tag: Tag | None) -> str:
    return " ".join("".join(islice(tag.strings, _PIECES)).split())[:_LONGEST_TEXT] if tag else ""
