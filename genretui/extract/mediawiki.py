"""Articles of Wikipedia and other MediaWiki sites, whose markup says exactly what is prose."""

import re

from turbohtml import Element

from genretui.extract.infobox import INFOBOX, infoboxes_in
from genretui.extract.outline import HEADINGS, Outline

_ANY_PART = f"#mw-content-text, .mw-parser-output, {INFOBOX}"
_MARKS = "sup.reference, sup.mw-ref, sup.noprint, a.autonumber, .mw-editsection, .editsection"
"""Footnote marks and edit links, which would be joined to the words beside them."""

_BOILERPLATE = (
    # Navigation
    ".navbox, .navbox-container, .vertical-navbox, .sidebar, .navigation-box, .toc, #toc,"
    " [role=navigation], .catlinks, .printfooter, .noprint, .succession-box, .sistersitebox,"
    " .side-box, .portalbox, .portal, .authority-control, #normdaten, #interProject, .NavFrame,"
    # Notices
    " .hatnote, .dablink, .rellink, [role=note], .ambox, .dmbox, .asbox, .stub, .metadata,"
    " .mbox-small, .bandeau-container, .shortdescription, .error, #coordinates, noscript,"
    # References
    " .references, .mw-references, .reflist, .refbegin, .mw-references-wrap, .citation,"
    # Pictures and their captions
    " figure, .thumb, .gallery, .timeline-wrapper"
)
_APPENDIX = re.compile(
    "see also|references|(foot)?notes( and references)?|citations|sources|further reading"
    "|external links|ver também|referências|notas|ligações externas|véase también|referencias"
    "|enlaces externos|siehe auch|einzelnachweise|weblinks|literatur|voir aussi|liens externes"
    "|notes et références|voci correlate|collegamenti esterni|см\\. также|примечания|ссылки"
    "|関連項目|脚注|外部リンク|参见|参考资料|外部链接",
    re.IGNORECASE,
)
_PROSE_IN_A_CELL = 100  # Characters. Shorter cells are chart places, dates and track times.


def is_wiki(body: Element) -> bool:
    return body.has_class("mediawiki") or body.has_class("mw-parser-output")


def wiki_parts(body: Element) -> tuple[Element | None, list[Element]]:
    """The article without its marks, and the infoboxes. Most pages take only the first search."""
    if not is_wiki(body) and not body.select_one(_ANY_PART):
        return None, []
    if article := _article_in(body):
        article.remove(_MARKS)
    return article, infoboxes_in(body, article)


def _article_in(body: Element) -> Element | None:
    """The element that holds the article, in any skin; `None` if the page is not a wiki's."""
    if body.has_class("mw-parser-output"):  # Parsoid's HTML, with no skin.
        return body
    if content := body.select_one("#mw-content-text"):
        return content
    # Badges beside the title have this class too, and so has an excerpt on another site.
    longest = max(body.select(".mw-parser-output"), key=lambda e: len(e.text), default=None)
    is_the_page = longest and (is_wiki(body) or 2 * len(longest.text) > len(body.text))
    return longest if is_the_page else None


def prose_of(outline: Outline, article: Element, infoboxes: list[Element]) -> list[bool]:
    """Keep paragraphs, lists and quotations, with the headings above them."""
    boilerplate = [*article.select(_BOILERPLATE), *infoboxes]
    places = zip(outline.within([article]), outline.within(boilerplate), strict=True)
    in_text = [in_article and not in_boilerplate for in_article, in_boilerplate in places]
    outside_links = outline.within(_outside_link_items(article))
    cells = outline.within(article.select("table.wikitable, table.tracklist, table:has(th)"))
    levels = {start: h.tag for h, start, _ in outline.spans(article.iter_elements(HEADINGS))}

    kept = [False] * len(outline.texts)
    headings: list[int] = []
    in_appendix = False
    for block, text in enumerate(outline.texts):
        if not in_text[block]:
            continue
        if block in levels:
            headings = [*(above for above in headings if levels[above] < levels[block]), block]
            in_appendix = any(_APPENDIX.fullmatch(outline.texts[above]) for above in headings)
        elif not (
            in_appendix or outside_links[block] or (cells[block] and len(text) < _PROSE_IN_A_CELL)
        ):
            for wanted in (*headings, block):
                kept[wanted] = True
    return kept if any(kept) else in_text


def _outside_link_items(article: Element) -> list[Element]:
    """Lists of outside links, whatever their heading is called in the wiki's language."""
    lists = [link.closest("ul") for link in article.select("ul > li a.external")]
    return [
        items
        for items in set(lists)
        if items and 2 * len(items.select("a.external")) > len(items.select("li"))
    ]
