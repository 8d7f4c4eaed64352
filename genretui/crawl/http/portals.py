"""Telling a Wi-Fi login page, which a network sends with status 200 in place of any page.

What it answers must settle nothing, so that the next crawl asks again.
"""

import re

from genretui.core.limits import MIB

_LARGEST_ALONE = MIB // 16
_LARGEST = MIB // 2
_MOST_WORDS = 200
_FEW_WORDS = 40
_NETWORK_WORDS = (b"wi-fi", b"wifi", b"wlan", b"hotspot", b"captive", b"internet access")
_LOGIN = re.compile(
    rb"\b(log ?[io]n|sign[ -]?(in|on)|password|accept|agree|connect|authenticat|anmeld|acce[ds]"
    rb"|room number|voucher)"
)
_CONTROLS = (b"<form", b"<input", b"<button")
_NOT_SHOWN = re.compile(rb"<(script|style)\b.*?(</\1|\Z)|<[^<>]*>", re.DOTALL)
_TITLE = re.compile(rb"<title>([^<]*)")
_NOT_FOUND = re.compile(rb"404|not found")


def is_html(robots_txt: bytes) -> bool:
    return robots_txt[:100].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<")


def is_login_page(body: bytes, robots_html: bytes | None) -> bool:
    """`robots_html` is the HTML page that came for robots.txt on the same site, if one did.

    A login page is short and has two of three signs: it is the same for every address, it speaks
    of the network, and it asks the reader to log in.
    """
    if len(body) > (_LARGEST if robots_html else _LARGEST_ALONE):
        return False
    html = body.lower()
    is_catch_all = robots_html is not None and _are_alike(html, robots_html.lower())
    if not is_catch_all and not any(word in html for word in _NETWORK_WORDS):
        return False
    text = _NOT_SHOWN.sub(b" ", html)
    if len(text.split()) > _MOST_WORDS or _NOT_FOUND.search(text):
        return False
    names_network = any(word in text for word in _NETWORK_WORDS)
    is_form = any(tag in html for tag in _CONTROLS) or len(text.split()) < _FEW_WORDS
    asks = is_form and bool(_LOGIN.search(text))
    return is_catch_all + names_network + asks >= 2


def _are_alike(first: bytes, second: bytes) -> bool:
    """Not equal, since a login page may carry the address that was asked for, or a token."""
    titles = [found and found[1] for found in map(_TITLE.search, (first, second))]
    return titles[0] == titles[1] and abs(len(first) - len(second)) < 300
