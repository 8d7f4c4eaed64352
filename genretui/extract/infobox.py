"""Infoboxes: which elements they are, their rows, and the genres that they state."""

import re
from collections.abc import Iterator
from itertools import islice

from turbohtml import Element

from genretui.core.names import genre_key, search_key

INFOBOX = ".infobox, .portable-infobox"
# Each language's Wikipedia has its own variants, which mean an infobox only inside an article.
_VARIANTS = "[class*=infobox i], [id*=_Infobox], .sinottico"
_ROW = "tr, .pi-data"
_MOST_ROWS = 100

GENRE_LABEL = re.compile(
    r"(music(al)? )?(genres?|generos?|gener[ei]|gatun(ek|ki)|жанр(ы|и)?|stil|tyylilajit|zanry?"
    r"|ジャンル|音乐类型|音樂類型|장르)(\(e?[sr]\))?( music\w*)?:?"
)
"""Matches the whole of a label's `search_key`."""
_NOT_GENRES = "sup, style, script, .mw-ref, .reference, .noprint, [style*='display:none' i]"
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|（[^（）]*）")
_SEPARATOR = re.compile(r"[\n,;·•、，・|]| / ")
_MOST_GENRES = 20
_LONGEST_GENRE = 50
_LONGEST_CELL = 2000


def infoboxes_in(body: Element, article: Element | None) -> list[Element]:
    """`article` is the part of the page that a wiki's editors wrote, if it is a wiki's."""
    return [*body.select(INFOBOX), *(article.select(_VARIANTS) if article else ())]


def rows_of(infoboxes: list[Element]) -> Iterator[tuple[str, Element]]:
    """Each label with its value. A label is in `th` or `td`, or in Fandom's `h3`."""
    rows = dict.fromkeys(row for box in infoboxes[:_MOST_ROWS] for row in box.select(_ROW))
    for row in islice(rows, _MOST_ROWS):
        cells = [cell for cell in islice(row.children, 20) if isinstance(cell, Element)]
        if len(cells) > 1:
            yield " ".join(cells[0].text[:_LONGEST_CELL].split()), cells[1]


def genres_in(infoboxes: list[Element]) -> list[str]:
    """Those of the first genre row, in its order and spelling. This alters the row."""
    for label, cell in rows_of(infoboxes):
        if GENRE_LABEL.fullmatch(search_key(label)):
            names = {genre_key(name): name for name in _items(cell)}
            return list(names.values())[:_MOST_GENRES]
    return []


def _items(cell: Element) -> Iterator[str]:
    """Editors set genres apart by list items, breaks, commas, or only by linking each."""
    cell.remove(_NOT_GENRES)
    for part in cell.select("li, br, p, div"):
        part.insert_adjacent_html("beforebegin", "|")
        part.insert_adjacent_html("afterend", "|")
    links = {" ".join(link.text.split()) for link in cell.select("a")}
    text = _ASIDE.sub(" ", " ".join(cell.text.split())[:_LONGEST_CELL])
    for item in _SEPARATOR.split(text):
        item = " ".join(item.split()).strip(" .")
        joined = re.split(r" (?:and|und|et|e|y|&) |/", item)
        for name in joined if item not in links and links.issuperset(joined) else [item]:
            if any(map(str.isalpha, name)) and len(name) <= _LONGEST_GENRE and name[-1] != ":":
                yield name
