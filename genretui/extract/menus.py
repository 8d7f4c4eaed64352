"""Menus hold half of a page's elements and none of its main text, so `auto` skims them."""

from turbohtml import Element, PlainText, Text

_HOLDERS = ("nav", "footer", "aside", "ul")
_ONE_LINE_AN_ITEM = PlainText(layout="strict", bullet="")
_LONGEST_ITEM = 100  # Characters.
_FEWEST_LINKS = 5
_LINK_SHARE = 0.7


def folded_menus(body: Element, *, link_lists: bool) -> list[Element]:
    """Replace the inside of each menu with one link that holds all its text.

    With `link_lists`, a list of little but links is a menu whatever its name.
    """
    menus = []
    inner: set[Element] = set()
    for element in list(body.iter_elements(_HOLDERS)):
        if element in inner:
            continue
        if not (_is_named_a_menu(element) or (link_lists and _is_mostly_links(element))):
            continue
        text = element.to_text(_ONE_LINE_AN_ITEM)
        # A menu whose end tag is missing swallows the article that follows it.
        is_short = max(map(len, text.split("\n"))) <= _LONGEST_ITEM
        if is_short and next(element.iter_elements(("article", "main", "h1")), None) is None:
            inner.update(element.iter_elements(_HOLDERS))
            element.clear()
            element.append(Element("a", children=[Text(text)]))
            menus.append(element)
    return menus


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
