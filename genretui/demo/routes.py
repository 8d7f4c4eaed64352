"""What the demo site answers at each path, including the mishaps that a real crawl meets."""

import io
import re
import wave
from dataclasses import dataclass
from http import HTTPStatus
from urllib.parse import unquote

from genretui.demo import outside, wiki
from genretui.demo.artists import DemoArtist, demo_artists, other_meanings

ROBOTS = "User-agent: *\nDisallow: /w/\nDisallow: /wiki/Special:\nDisallow: /fans/members/\n"

BARRED = "/fans/members/radiohead"
DEAD = "/press/archive/the-beatles"
NOT_TEXT = "/press/audio/shania-twain"
MOVED_FROM, MOVED_TO = "/press/guides/outkast", "/press/outkast"

# Each is cited in one artist's article, besides the pages that every artist has.
_MISHAPS = {
    "Radiohead": (BARRED, "Radiohead: biography for members"),
    "The Beatles": (DEAD, "The Beatles: biography"),
    "Shania Twain": (NOT_TEXT, "Shania Twain: biography, read aloud"),
}


@dataclass(frozen=True)
class Reply:
    body: bytes = b""
    status: HTTPStatus = HTTPStatus.OK
    content_type: str = "text/html; charset=utf-8"
    location: str | None = None


class Routes:
    def __init__(self, origin: str) -> None:
        self._origin = origin
        self._meanings = other_meanings()
        self._articles = {wiki.MAIN_PAGE: wiki.main_page([a.title for a in demo_artists()])}
        self._replies = {
            "/": _moved_to(wiki.path_of(wiki.MAIN_PAGE)),
            "/robots.txt": Reply(ROBOTS.encode(), content_type="text/plain; charset=utf-8"),
            BARRED: Reply(b"For members only.", content_type="text/plain; charset=utf-8"),
            NOT_TEXT: Reply(_silence(), content_type="audio/wav"),
            MOVED_FROM: _moved_to(MOVED_TO),
        }
        for artist in demo_artists():
            self._add_pages(artist)
            self._add_bare_name(artist)

    def reply_to(self, path: str) -> Reply:
        if path.startswith(wiki.PREFIX):
            return self._wiki_reply(unquote(path.removeprefix(wiki.PREFIX)).replace("_", " "))
        if path in self._replies:
            return self._replies[path]
        return Reply(outside.not_found_page().encode(), HTTPStatus.NOT_FOUND)

    def _wiki_reply(self, title: str) -> Reply:
        normal = title[:1].upper() + title[1:] or wiki.MAIN_PAGE
        if title != normal:
            return _moved_to(wiki.path_of(normal))
        status = HTTPStatus.OK if title in self._articles else HTTPStatus.NOT_FOUND
        article = self._articles.get(title) or wiki.missing_article(title)
        return Reply(wiki.in_skin(article, self._origin, asked_for=title).encode(), status)

    def _add_pages(self, artist: DemoArtist) -> None:
        slug = "-".join(re.findall("[a-z0-9]+", artist.name.lower()))
        press, fans = f"/press/{slug}", f"/fans/{slug}"
        self._replies[press] = Reply(outside.press_page(artist).encode())
        self._replies[fans] = Reply(outside.fan_page(artist).encode())

        cited = [_MISHAPS[artist.name]] if artist.name in _MISHAPS else []
        cited.append((MOVED_FROM if press == MOVED_TO else press, outside.press_headline(artist)))
        self._articles[artist.title] = wiki.artist_article(
            artist,
            cited={self._origin + path: label for path, label in cited},
            further={self._origin + fans: outside.fan_headline(artist)},
        )
        self._articles[artist.album] = wiki.album_article(artist)

    def _add_bare_name(self, artist: DemoArtist) -> None:
        """The name has another meaning, or else leads to the artist, by a redirect if need be."""
        meaning = self._meanings.get(artist.name)
        article = wiki.other_article(meaning, artist) if meaning else self._articles[artist.title]
        self._articles[artist.name] = self._articles[article.title] = article


def _moved_to(path: str) -> Reply:
    return Reply(status=HTTPStatus.MOVED_PERMANENTLY, location=path)


def _silence() -> bytes:
    """One second of it, as a WAV file."""
    file = io.BytesIO()
    with wave.open(file, "wb") as sound:
        sound.setnchannels(1)
        sound.setsampwidth(2)
        sound.setframerate(8000)
        sound.writeframes(bytes(2 * 8000))
    return file.getvalue()
