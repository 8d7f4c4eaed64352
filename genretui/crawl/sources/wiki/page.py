"""A wiki page's structure, from any of the three generations of MediaWiki's HTML, or plain HTML."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from urllib.parse import urljoin, urlsplit

import turbohtml
from bs4 import BeautifulSoup, Tag

from genretui.core.pages import Page
from genretui.crawl.sources.wiki.titles import Wiki, in_namespace, wiki_around
from genretui.extract.decoding import decode
from genretui.extract.document import parse_html
from genretui.extract.infobox import infoboxes_in, rows_of

_UNWANTED = (
    "script, style, nav, footer, .navbox, .ambox, .sistersitebox, .mw-editsection, .printfooter, "
    "sup.reference, .mw-cite-backlink, .Z3988, #toc, #coordinates, #siteSub, #contentSub, "
    ".shortdescription, iframe, noembed, noframes, noscript, plaintext, template, textarea, xmp"
)
_DISAMBIGUATION = '#disambigbox, .dmbox, meta[property="mw:PageProp/disambiguation"], #homonymie'
_DISAMBIGUATION += ", #Vorlage_Begriffsklärung"
_HATNOTE = {"hatnote", "dablink", "homonymie", "rellink"}
_GERMAN_HATNOTES = (
    "[id^=Vorlage_Begriffskl][id$=hinweis], #Vorlage_Dieser_Artikel, #Vorlage_Weiterleitungshinweis"
)
_CATALOGUE_LINKS = ".authority-control a, #normdaten a, .navbox a.external"
_ITEM = re.compile(r'"wgWikibaseItemId":\s*"(Q\d+)"')
_MUSICBRAINZ_ID = re.compile(r"musicbrainz\.org/artist/([0-9a-f-]{36})")
_MOST_LINKS = 5000
_LONGEST_TITLE = 300
_LONGEST_TEXT = 3000
_LONGEST_ARTICLE = 300_000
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
    citation: int
    """The same for the links of one citation."""


@dataclass(frozen=True)
class WikiPage:
    title: str = ""
    canonical: str | None = None
    """The title in its canonical link."""
    language: str | None = None
    lead: str = ""
    """The first paragraph."""
    text: str = ""
    """All of the article, with its lists and tables."""
    bold_names: tuple[str, ...] = ()
    """What the lead sets in bold: the subject's names."""
    infobox: str = ""
    infobox_classes: frozenset[str] = frozenset()
    infobox_rows: tuple[tuple[str, str], ...] = ()
    """Labels and values."""
    categories: tuple[str, ...] = ()
    marked_as_disambiguation: bool = False
    links: tuple[WikiLink, ...] = ()
    outside: tuple[OutsideLink, ...] = ()
    item: str | None = None
    """Its id at Wikidata."""
    musicbrainz_ids: frozenset[str] = frozenset()
    """Those in its box of catalogue numbers, where the subject's own is given."""


def parse(page: Page, wiki: Wiki) -> WikiPage:
    """Raises `UnreadablePageError` for a page that would take too much memory."""
    url = page.final_url or page.url or wiki.prefix
    html = decode(page.body or b"", page.content_type)
    # An HTML5 parser goes first: it closes tags as a browser does, and what it cuts away
    # would take most of Beautiful Soup's time.
    tree = parse_html(html)
    canonical = _resolved(url, _attribute(tree, "link[rel~=canonical]", "href")) or ""
    # A mirror's absolute links still point to the wiki that it copies.
    wikis = (wiki, wiki_around(canonical) or wiki)
    canonical_title = _title_on(wikis, canonical)
    heading = tree.select_one("#firstHeading") or tree.select_one("h1")
    title = " ".join(heading.text.split())[:_LONGEST_TITLE] if heading else ""
    is_marked = tree.select_one(_DISAMBIGUATION) is not None
    categories = tuple(link.text for link in tree.select("#mw-normal-catlinks li")[:_PIECES])
    catalogues = (link.attr("href") or "" for link in tree.select(_CATALOGUE_LINKS))
    musicbrainz_ids = frozenset(_MUSICBRAINZ_ID.findall(" ".join(catalogues)))
    article = _article(tree)
    infobox = infoboxes_in(article, article)[:1]
    classes = frozenset(word for box in infobox for word in (box.attr("class") or "").split())
    rows = tuple((label, cell.text[:_LONGEST_TEXT]) for label, cell in rows_of(infobox))
    for box in infobox:
        box.add_class("infobox")
    content = BeautifulSoup(article.inner_html, "html.parser")
    lead = _lead(content)
    links = list(islice(_links(content, url, wikis), _MOST_LINKS))
    item = _ITEM.search(html)
    return WikiPage(
        title=title or canonical_title or wiki.title_of(url) or "",
        canonical=canonical_title,
        language=_attribute(tree, "html", "lang"),
        lead=_text(lead),
        text=" ".join(article.strings)[:_LONGEST_ARTICLE],
        bold_names=tuple(map(_text, lead.find_all(["b", "strong"], limit=9))) if lead else (),
        infobox=" ".join(text for box in infobox for text in box.strings)[:_LONGEST_ARTICLE],
        infobox_classes=classes,
        infobox_rows=rows,
        categories=categories,
        marked_as_disambiguation=is_marked,
        links=tuple(link for link in links if isinstance(link, WikiLink)),
        outside=tuple(link for link in links if isinstance(link, OutsideLink)),
        item=item[1] if item else None,
        musicbrainz_ids=musicbrainz_ids,
    )


def _article(tree: turbohtml.Document) -> turbohtml.Element:
    """The part that the editors wrote, without its furniture."""
    # The lead needs the words of the links that lead nowhere.
    for link in tree.select("a.new, a.extiw"):
        link.unwrap()
    for hatnote in tree.select(_GERMAN_HATNOTES):
        hatnote.add_class("hatnote")
    tree.remove(_UNWANTED)
    found = (tree.select_one(selector) for selector in ("#mw-content-text", "main", "body"))
    return next((one for one in found if one is not None), turbohtml.Element("body"))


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
    return "infobox" in tag.get_attribute_list("class")


def _in_hatnote(tag: Tag) -> bool:
    return any(
        box.get("role") == "note" or not _HATNOTE.isdisjoint(box.get_attribute_list("class"))
        for box in _around(tag)
    )


def _around(tag: Tag) -> Iterator[Tag]:
    return chain([tag], islice(tag.parents, _DEPTH))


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
                around = (box for box in islice(_around(tag), 4) if box.name in ("cite", "li"))
                citation = next(around, tag)
                yield OutsideLink(url, _text(citation), section, id(citation))


def _leads_outside(url: str, title: str | None, wiki: Wiki) -> bool:
    """A wiki at the root of its site cannot be told from the site's other pages."""
    if title is None:
        return "/index.php?title=" not in url
    return wiki.prefix.count("/") == 3 and wiki.prefix.endswith("/") and not in_namespace(title)


def _wiki_link(link: Tag, title: str, section: str) -> WikiLink:
    emphasis = link.parent if link.parent and link.parent.name in ("i", "em") else None
    previous = (emphasis or link).previous_sibling
    before = (_text(previous) if isinstance(previous, Tag) else str(previous or ""))[-_AROUND:]
    item = next((box for box in _around(link) if box.name == "li"), None)
    return WikiLink(
        title=title,
        before=before,
        item=_text(item),
        section=section,
        in_hatnote=not section and _in_hatnote(link),
        marked_as_work=bool(
            emphasis or _opens_in_italics(link) or before.endswith(tuple('"“„«「『'))
        ),
        to_disambiguation="mw-disambig" in link.get_attribute_list("class"),
    )


def _opens_in_italics(link: Tag) -> bool:
    return any(isinstance(x, Tag) and x.name in ("i", "em") for x in islice(link.descendants, 9))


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
