"""Menus hold a third of a page's elements and none of its main text, so `auto` skims them."""

import re

from turbohtml import Element, PlainText, Text

_MENU_NAME = re.compile("menu|nav", re.IGNORECASE)
_ONE_LINE_AN_ITEM = PlainText(layout="strict", bullet="")
_LONGEST_ITEM = 100  # Characters.


def folded_menus(body: Element) -> list[Element]:
    """Replace the inside of each menu with one link that holds all its text."""
    menus = []
    inner: set[Element] = set()
    for element in list(body.iter_elements(("nav", "footer", "ul"))):
        if element in inner or not _is_named_a_menu(element):
            continue
        text = element.to_text(_ONE_LINE_AN_ITEM)
        # A menu whose end tag is missing swallows the article that follows it.
        is_short = max(map(len, text.split("\n"))) <= _LONGEST_ITEM
        if is_short and next(element.iter_elements(("article", "main", "h1")), None) is None:
            inner.update(element.iter_elements(("nav", "footer", "ul")))
            element.clear()
            element.append(Element("a", children=[Text(text)]))
            menus.append(element)
    return menus


def _is_named_a_menu(element: Element) -> bool:
    if element.tag != "ul":
        return True
    return bool(_MENU_NAME.search(f"{element.attr('class')} {element.attr('id')}"))
