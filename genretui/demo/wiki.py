"""The demo's wiki pages, in the HTML that MediaWiki sends."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from html import escape
from urllib.parse import quote

from genretui.demo import NOTICE
from genretui.demo.artists import DemoArtist, OtherMeaning
from genretui.demo.markup import bullets, document, link, paragraphs

PREFIX = "/wiki/"
MAIN_PAGE = "Main Page"
_MENU = (MAIN_PAGE, "Special:RecentChanges", "Special:Random", "Help:Contents")


@dataclass(frozen=True)
class Article:
    title: str
    content: str


def path_of(title: str) -> str:
    return PREFIX + quote(title.replace(" ", "_"), safe="/:(),!")


def album_name(artist: DemoArtist) -> str:
    """The album's title without the qualifier that its article may need."""
    return re.sub(r" \([^()]*album\)$", "", artist.album)


def artist_article(
    artist: DemoArtist, cited: Mapping[str, str], further: Mapping[str, str]
) -> Article:
    """`cited` and `further` map outside URLs to their labels."""
    facts = {"Genres": artist.styles, "Years active": artist.years, "Labels": artist.labels}
    album = f"<i>{_wiki_link(artist.album, album_name(artist))}</i>"
    parts = (
        _infobox("vcard plainlist", artist.name, {k: escape(v) for k, v in facts.items()}),
        paragraphs(artist.career),
        _heading("Discography"),
        bullets([album]),
        _heading("References"),
        _references(cited),
        _heading("External links"),
        bullets(_outside_link(url, label) for url, label in further.items()),
        _navbox(artist),
    )
    return Article(artist.title, "\n".join(parts))


def album_article(artist: DemoArtist) -> Article:
    facts = {"Artist": _wiki_link(artist.title, artist.name), "Genre": escape(artist.styles)}
    infobox = _infobox("vevent haudio", album_name(artist), facts)
    return Article(artist.album, infobox + paragraphs(artist.about_album) + _navbox(artist))


def other_article(meaning: OtherMeaning, artist: DemoArtist) -> Article:
    """A page that the spider has to pass through to reach the artist."""
    way_on = _wiki_link(artist.title, artist.title)
    if meaning.title:
        hatnote = f'<div role="note" class="hatnote">For the band, see {way_on}.</div>'
        return Article(meaning.title, hatnote + paragraphs(meaning.text))
    choices = [*map(escape, meaning.text.splitlines()), f"{way_on}, a musical act"]
    box = '<div id="disambigbox" class="dmbox">This is a disambiguation page.</div>'
    opening = f"<p><b>{escape(meaning.name)}</b> may refer to:</p>"
    return Article(meaning.name, opening + bullets(choices) + box)


def main_page(titles: list[str]) -> Article:
    index = bullets(_wiki_link(title, title) for title in sorted(titles))
    return Article(MAIN_PAGE, paragraphs(NOTICE) + index)


def missing_article(title: str) -> Article:
    return Article(title, '<div class="noarticletext">There is no article with this name.</div>')


def in_skin(article: Article, origin: str, asked_for: str) -> str:
    """The whole page. As in MediaWiki, a redirect is its target's page with a note."""
    note = ""
    if asked_for != article.title:
        note = f'<span class="mw-redirectedfrom">(Redirected from {escape(asked_for)})</span>'
    body = f"""<div id="mw-navigation"><nav id="mw-panel" class="vector-menu">
{bullets(_wiki_link(title, title.rpartition(":")[2]) for title in _MENU)}
<form id="searchform" action="/w/index.php"><input name="search" placeholder="Search"></form>
</nav></div>
<main id="content" class="mw-body">
<h1 id="firstHeading" class="firstHeading">{escape(article.title)}</h1>
<div id="bodyContent">
<div id="siteSub" class="noprint">From Demo Wiki, a small encyclopedia of music</div>
<div id="contentSub">{note}</div>
<div id="mw-content-text"><div class="mw-parser-output">
{article.content}
</div></div>
</div>
</main>
<footer id="footer" class="mw-footer">{paragraphs(NOTICE)}</footer>"""
    canonical = f'<link rel="canonical" href="{origin}{path_of(article.title)}">'
    return document(f"{article.title} - Demo Wiki", body, canonical)


def _wiki_link(title: str, label: str) -> str:
    return f'<a href="{path_of(title)}" title="{escape(title)}">{escape(label)}</a>'


def _outside_link(url: str, label: str) -> str:
    return f'<a rel="nofollow" class="external text" href="{escape(url)}">{escape(label)}</a>'


def _heading(text: str) -> str:
    edit = f'<span class="mw-editsection">[{link("/w/index.php?action=edit", "edit")}]</span>'
    anchor = text.replace(" ", "_")
    return f'<div class="mw-heading mw-heading2"><h2 id="{anchor}">{text}</h2>{edit}</div>'


def _infobox(classes: str, name: str, facts: Mapping[str, str]) -> str:
    rows = "".join(
        f'<tr><th scope="row" class="infobox-label">{label}</th>'
        f'<td class="infobox-data">{value}</td></tr>'
        for label, value in facts.items()
    )
    top = f'<tr><th colspan="2" class="infobox-above">{escape(name)}</th></tr>'
    return f'<table class="infobox {classes}"><tbody>{top}{rows}</tbody></table>'


def _references(cited: Mapping[str, str]) -> str:
    notes = "".join(
        '<li><span class="reference-text">'
        f'<cite class="citation web">{_outside_link(url, label)}</cite></span></li>'
        for url, label in cited.items()
    )
    return f'<ol class="references">{notes}</ol>'


def _navbox(artist: DemoArtist) -> str:
    links = [_wiki_link(artist.title, artist.name), _wiki_link(artist.album, album_name(artist))]
    return f'<div role="navigation" class="navbox">{bullets(links)}</div>'
