"""The pages that the wiki links to: a magazine and a fan site, each with its own chrome."""

from html import escape

from genretui.demo import NOTICE
from genretui.demo.artists import DemoArtist
from genretui.demo.markup import bullets, document, link, paragraphs

_PRESS_MENU = ("News", "Features", "Guides", "Archive", "Subscribe")
_FAN_MENU = ("Home", "Forum", "Gallery", "Guestbook", "Log in")


def press_headline(artist: DemoArtist) -> str:
    return f"{artist.name}: the records"


def fan_headline(artist: DemoArtist) -> str:
    return f"{artist.name}: sound and collaborators"


def press_page(artist: DemoArtist) -> str:
    """Marked up with the elements of HTML5."""
    body = f"""<header class="masthead">{link("/press/", "Demo Press")}
<nav>{_menu("/press/", _PRESS_MENU)}</nav></header>
<main><article>
<h1>{escape(press_headline(artist))}</h1>
{paragraphs(artist.records)}
</article></main>
<aside class="newsletter"><p>Sign up for our weekly newsletter.</p>
<form action="/press/subscribe"><input name="email"><button>Sign up</button></form></aside>
<footer>{paragraphs(NOTICE)}</footer>
<script>document.body.classList.add("loaded");</script>"""
    return document(f"{press_headline(artist)} | Demo Press", body)


def fan_page(artist: DemoArtist) -> str:
    """Marked up in an older way, with nothing but `<div>` elements."""
    body = f"""<div id="banner">{link("/fans/", "Demo Fan Pages")}</div>
<div id="menu">{_menu("/fans/", _FAN_MENU)}</div>
<div class="post">
<h1>{escape(fan_headline(artist))}</h1>
{paragraphs(artist.sound)}
</div>
<div class="share">{_menu("/fans/", ("Share", "Print", "Back to top"))}</div>
<div id="footer">{paragraphs(NOTICE)}</div>"""
    return document(f"{fan_headline(artist)} - Demo Fan Pages", body)


def not_found_page() -> str:
    return document("Page not found", "<h1>Page not found</h1>")


def _menu(home: str, labels: tuple[str, ...]) -> str:
    return bullets(link(home + label.lower().replace(" ", "-"), label) for label in labels)
